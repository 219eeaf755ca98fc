// Secrets that their own form, or their place in a URL or command, gives away.
// To stay linear, a pattern either cannot fail after an unbounded repeat, or bounds the repeat.

export const PLACEHOLDER = "[redacted]";

const PREFIXED = [
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{8,}|sk-(?=[a-z-]{0,40}[A-Z\d])[\w-]{20,}/, // Anthropic, OpenAI and the like
  /(?:gh[pousr]|npm|hf|gsk|r8|sbp|whsec|shp(?:at|ss|ca)|do[opr]_v1|lin_api|ntn)_[A-Za-z\d]{20,}/,
  /(?:github_pat_|gl(?:pat|rt|dt|ptt|cbt|soat)-|dckr_pat_|pypi-Ag|GOCSPX-|AIza|ATATT|AGE-SECRET-KEY-)[\w-]{16,}/,
  /(?:xai|pplx)-[A-Za-z\d]{32,}|dapi[a-f\d]{32}/,
  /[sr]k_(?:live|test)_\w{10,}/, // Stripe
  /(?:xox[a-z]|xapp)-[\w-]{10,}/, // Slack
  /A(?:KIA|SIA|BIA|CCA)[A-Z\d]{16,}/, // AWS key ids
  /(?:ya29|SG|hv[sb])\.[\w-]{20}[\w.-]*/, // Google OAuth, SendGrid, Vault
  /\d{8,10}:AA[\w-]{32,}/, // Telegram
  /eyJ[\w-]{12,}(?:\.[\w-]+){0,4}/, // JWTs, whole or cut off
  /LS0tLS1CRUdJTi[\w+/=]+/, // a PEM file in base64
];
// A token starts a word, or follows an escape such as \n, %3D or a terminal colour.
const START = /(?<![A-Za-z\d](?<!\\[nrt]|%\w\w|[[;]\d\d?m))/;
const TOKEN = new RegExp(`${START.source}(?:${PREFIXED.map(({ source }) => source).join("|")}){1,8}`, "g");

const BEARER = /\b(bearer +)(?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{16,}/gi;
const WEBHOOK = /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/g;
// A password may hold @ or /, but `host:8080/@scope` is a port and a path. A long user name alone is a token.
const URL_PASSWORD =
  /(:\/\/[^\s:/"'[]{0,128}:)(?!\$\{?[A-Z_]+\}?@)(?:[^\s/"]{1,512}|(?!\d+[/?])(?:(?!:\/\/)[^\s@"']){1,128})(?=@)|(:\/\/)[\w-]{24,256}(?=@)/g;

// Between the lines of a key: newlines, real or escaped, and any line numbers, quotes or diff marks.
const GAP = String.raw`(?:\\[nrt]|[^A-Za-z[\]]){0,24}?`;
const BASE64 = String.raw`[A-Za-z\d+/=]`;
const MARKER = "[A-Z ]{1,16}PRIVATE KEY(?: BLOCK)?-----";
// Either end may be cut off, so a full line of base64 also starts a match.
const PRIVATE_KEY = new RegExp(
  `(?:-----BEGIN${MARKER}${GAP}${BASE64}{8,}|(?<!${BASE64})${BASE64}{60,})(?:${GAP}${BASE64}{16,}){0,400}` +
    `(?:(?:${GAP}${BASE64}{1,15})?${GAP}-----END${MARKER}|${GAP}${BASE64}{1,15}(?=["'….\\s]{0,4}$))?`,
  "g",
);

/** From a program's name to the end of its continued lines. */
const commandOf = (program: string) => new RegExp(String.raw`${program}\w{0,5} .*(?:(?<=\\)\r?\n.*){0,40}`, "g");
// The password runs to the closing quote if one was opened in `lead`, or else to a space.
const passwordAfter = (lead: RegExp, user = "") =>
  new RegExp(
    String.raw`(\s(?:${lead.source})(?:\\?(["']))?${user}(?:\\?(["']))?)(?![$"'-]|//)(?:(?!\2\3)[^"'\n\\]+|[^\s"'\\]+)`,
    "g",
  );
const PASSWORD_FLAGS = Object.entries({
  curl: passwordAfter(/-[a-zA-Z]{0,6}[uU] ?|--(?:proxy-)?user[ =]/, String.raw`[^\s:"']{0,128}:`),
  mysql: passwordAfter(/-p/),
  mariadb: passwordAfter(/-p/),
  sshpass: passwordAfter(/(?<=sshpass )-p ?/),
  "redis-cli": passwordAfter(/-a /),
  "docker login": passwordAfter(/-p /),
});
const KEEP_LEAD = `$1${PLACEHOLDER}`;

// V8 compiles a pattern on first use, so the cheap checks spare a cold hook most of them.
export function redactShapes(text: string): string {
  let safe = text.includes("PRIVATE KEY") ? text.replace(PRIVATE_KEY, PLACEHOLDER) : text;
  safe = safe.replace(TOKEN, PLACEHOLDER).replace(BEARER, KEEP_LEAD);
  if (safe.includes("hooks")) safe = safe.replace(WEBHOOK, KEEP_LEAD);
  if (safe.includes("://")) safe = safe.replace(URL_PASSWORD, `$1$2${PLACEHOLDER}`);
  for (const [program, flag] of PASSWORD_FLAGS)
    if (safe.includes(program)) safe = safe.replace(commandOf(program), (line) => line.replace(flag, KEEP_LEAD));
  return safe;
}
