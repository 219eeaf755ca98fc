// Secrets that their own form, or their place in a URL, statement or command, gives away.
// To stay linear, a pattern either cannot fail after an unbounded repeat, or bounds the repeat.
import { isStandIn, PLACEHOLDER } from "./values";

// Nearly every issued token looks random. These are the ones that may not, or that come in several parts.
const ISSUED = [
  /(?:sk-(?:ant|proj)-|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k_(?:live|test)_|AIza)[\w-]{16,}/,
  /A[KS]IA[A-Z\d]{16,}/,
  /eyJ[\w-]{12,}(?:\.[\w-]+){0,4}/,
];
const HAS_PREFIX = /sk-|gh|github_|glpat|xox|k_live|k_test|AIza|KIA|SIA|eyJ/;
// A token starts a word, or follows an escape such as \n, %3D or a terminal colour.
const START = /(?<![A-Za-z\d](?<!\\[nrt]|%\w\w|[[;]\d\d?m))/;
const TOKEN = new RegExp(`${START.source}(?:${ISSUED.map(({ source }) => source).join("|")}){1,8}`, "g");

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

/** A string after `lead`, in which a quote may be doubled. It may be inside a shell's quotes, or cut off. */
const stringAfter = (lead: RegExp) =>
  new RegExp(
    String.raw`((?:${lead.source})(?:[NE]?(?:'\\'|'"|\\{1,3})?["']{1,2}|\$\$))((?:[^"'\\\n$]|''(?=\w)|\$(?!\$)|\\(?=\w))+)`,
    "gi",
  );
/** A word or a quotation after `lead`, and before whatever `tail` asks for. */
const wordAfter = (lead: RegExp, tail = /(?:)/) =>
  new RegExp(String.raw`((?:${lead.source})\\?["']?)((?<=["'])[^"'\\\n]{1,200}|[^\s"'\\;|]{1,200})${tail.source}`, "g");

/**
 * Each place is a pattern whose first group stays and whose second is the secret. V8 compiles a pattern on first use,
 * so looking for the words beside it first spares a cold hook nearly all of them.
 */
const PLACES: [hints: string[], pattern: RegExp][] = [
  [["bearer "], /\b(bearer +)((?=[\w.~+/-]{0,40}\d)[\w.~+/=-]{16,})/gi],
  // A password may hold @ or /, but `host:8080/@scope` is a port and a path.
  [["@"], /(:\/\/[^\s:/"'[]{0,128}:)([^\s/"]{1,512}|(?!\d+[/?])(?:(?!:\/\/)[^\s@"']){1,128})(?=@)/g],
  // Addresses without a scheme: Go's `app:x@tcp(db)/app`, `app:x@db:5432`, and Oracle's `scott/x@db`.
  [
    ["@"],
    /((?<![^\s"'`=(](?<!\\n))(?!jdbc:|npm:|mailto:|uses:)\w[\w.-]{0,63}:)(?!\/\/)([^\s"']{1,128})(?<!:)(?=@(?:tcp|unix|cloudsql)?\(|@\/\w|@(?!sha\d)[a-z\d][\w.-]{0,100}(?::\d{2,5}\b|\/\w))/g,
  ],
  [
    ["oracle:", "sqlplus", "expdp", "impdp", "rman ", "conn"],
    /((?:oracle:\w{1,8}:|(?:sqlplus|expdp|impdp|rman target) (?:-\w+ )?["']?|\bconn(?:ect)? (?=\S{1,200}@))\w{1,64}\/)([^\s@"']{1,128})/gi,
  ],
  // SQL.
  [
    ["identified ", "encrypted by"],
    stringAfter(
      /\b(?:identified(?: (?:with|via) \S{1,40})?|encrypted)\s{1,20}(?:by|as|using)\s{1,20}(?:password |values )?|(?<=identified by .{1,80}) replace /,
    ),
  ],
  [
    ["identified by"],
    /(identified by (?<=(?:(?:create|alter) (?:user|role)|grant|connect to) .{1,200}))(?!password\b|values\b|random\b)([\w#$!@]+)/gi,
  ],
  [
    ["password"],
    stringAfter(
      /\bpassword\s{1,20}(?<=(?:create|alter|\bwith|encrypted)\b[^;]{1,200})|set password for \S{1,100} ?= ?/,
    ),
  ],
  [["pragma", "secret '"], stringAfter(/pragma (?:re)?key ?= ?|\bsecret (?=')/)],
  [["crypt("], /(\bcrypt\(')([^'\n]{1,200})(?=', ?gen_salt)/g],
  [["-securestring"], stringAfter(/ConvertTo-SecureString (?:-String )?/)],
  // A pair of a user and a password in code.
  [
    ["auth", "login(", "credential"],
    /((?:[aA]uth ?= ?|BasicAuth|\.login|NetworkCredential|\.auth)\(\\?["'][^"'\n]{1,100}["'], ?\\?["'])([^"'\\\n]{1,200})/g,
  ],
  [
    ["connect", "pdo(", "mysqli("],
    /((?:onnect(?:ion)?|PDO|mysqli)\([^,()\n]{1,200}, ?\\?["']\w{1,64}\\?["'], ?\\?["'])([^"'\\\n]{1,200})/g,
  ],
  // Commands that take a password by its position, or on their standard input.
  [["pass:"], wordAfter(/-pass(?:in|out|word)? ["']?pass:/)],
  [["htpasswd"], wordAfter(/htpasswd (?:-\w*n\w* |(?:-\w+ ){1,3}[^\s-]\S{0,200} )[^\s-]\S{0,80} /)],
  [
    ["add_user", "change_password", "net user", "mysqladmin"],
    wordAfter(/(?:rabbitmqctl (?:add_user|change_password)|net user) \S{1,80} (?!\/)|mysqladmin .{0,80}?password /),
  ],
  [["auth ", "setuser"], wordAfter(/(?:redis-cli .{0,80}|> )(?:AUTH|auth) |SETUSER .{1,80}? >/)],
  [
    ["sudo -s", "stdin", "passwd", " login"],
    wordAfter(
      /(?:echo|printf) (?:-[ne] |["']%s(?:\\n)?["'] )?/,
      /(?=(?:\\n)?\\?["']? ?\| ?(?:sudo -S|(?:sudo )?(?:ch|smb)?passwd|[^|\n]{0,200}(?:(?:pass\w*|token)-stdin|login\b)))/,
    ),
  ],
];

const HAS_HINT = new RegExp(
  PLACES.flatMap(([hints]) => hints)
    .join("|")
    .replaceAll("(", "\\("),
);

const masked = (whole: string, lead: string, secret: string) => (isStandIn(secret) ? whole : lead + PLACEHOLDER);

export function redactShapes(text: string): string {
  let safe = text.includes("PRIVATE KEY") ? text.replace(PRIVATE_KEY, PLACEHOLDER) : text;
  if (HAS_PREFIX.test(safe)) safe = safe.replace(TOKEN, PLACEHOLDER);
  const lower = safe.toLowerCase();
  if (!HAS_HINT.test(lower)) return safe;
  for (const [hints, pattern] of PLACES)
    if (hints.some((hint) => lower.includes(hint))) safe = safe.replace(pattern, masked);
  return safe;
}
