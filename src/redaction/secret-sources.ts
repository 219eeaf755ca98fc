// Where secrets come from. A secret that is printed alone may look like any other word, so such output is not kept.
import { matches } from "../text/text";
import { secrecyOf } from "./names";
import { isSecretFile } from "./secret-files";

const MAX_PATH = 200;
const WORD = /[^\s"'`;|&()<>=,:{}[\]@]+/g;
/** Members in a script, which end as the names of secret files do. */
const MEMBER =
  /^[!.]*(?:process|import\.meta|self|this|os|cmd|ctx|Deno|Bun|Rails|event|[a-z])\.(?:[\w.]+\.)?(?:env|key)$/;
/** Variables that hold a key, or an address with a password in it. */
const KEY_OR_ADDRESS =
  /(?<!PUBLIC|PRIMARY|FOREIGN|CACHE|SORT)_KEY$|(?:^|_)(?:DSN|CONN(?:ECTION)?_?STR(?:ING)?|(?:DATABASE|DB|REDIS|MONGO(?:DB)?|POSTGRES(?:QL)?|MYSQL|AMQP|BROKER|SMTP|WEBHOOK)_UR[IL])$/;
const VARIABLE = /(?:\$\{?(?:env:)?|\bprintenv |\benv\.)(\w+)|\b([A-Z][A-Z\d_]{2,})\b/g;

/** A program, by the words that make it print a secret. An empty list stands for any use of it. */
const PRINTERS = new Map(
  Object.entries({
    printenv: "",
    op: "read item inject document signin run",
    vault: "read kv token login print write unwrap operator",
    bao: "read kv token login print write unwrap operator",
    bw: "get list unlock login export",
    bws: "secret",
    rbw: "get",
    lpass: "show export",
    gopass: "",
    "keepassxc-cli": "",
    "secret-tool": "",
    keyring: "get",
    security: "find-generic-password find-internet-password dump-keychain export",
    doppler: "secrets",
    infisical: "secrets export",
    chamber: "read env export",
    sops: "",
    age: "-d --decrypt",
    gpg: "-d --decrypt --export-secret-keys",
    "ansible-vault": "view decrypt",
    "aws-vault": "exec export",
    "systemd-creds": "cat decrypt",
    aws: "secretsmanager --with-decryption decrypt export-credentials assume-role create-access-key",
    gcloud: "secrets decrypt",
    az: "keyvault keys credential create-for-rbac appsettings",
    kubectl: "secret secrets token --raw",
    oc: "secret secrets token -t",
    helm: "values",
    gh: "token --show-token",
    glab: "token --show-token variable",
    git: "credential credential-store credential-osxkeychain",
    npm: "token",
    heroku: "config config:get auth:token pg:credentials:url",
    vercel: "env",
    netlify: "env:get env:list",
    railway: "variables",
    fly: "token tokens",
    terraform: "output",
    tofu: "output",
    pulumi: "--show-secrets",
    rails: "credentials:show",
    docker: "inspect config",
    "docker-compose": "config",
    podman: "inspect",
    systemctl: "show-environment",
    launchctl: "getenv",
    openssl: "rand genrsa genpkey passwd",
    wg: "genkey showconf",
    pwgen: "",
  }).map(([program, words]) => [program, words ? words.split(" ") : []]),
);
/** A program's verb comes within so many words, past any options. */
const VERB_REACH = 8;
/** What such verbs are called in any program: `print-access-token`, `get-login-password`, `docker-credential-gcr`. */
const ASKS_FOR_SECRET =
  /^(?:(?:get|print|show|read|reveal|view)-(?:[a-z]+-){0,3}(?:token|password|secret|credentials?|connection-string)s?(?:-value)?$|(?:docker|git)-credential-)/;
// These are everyday words too, so they count only as a whole command or at the start of one.
const DUMPS_ENVIRONMENT =
  /^(?:(?:sudo|command|time|then|do|\w+=\S*) )*(?:set|export(?: -p)?|(?:declare|typeset)(?: -[px]+)?|pass (?:show \S+|-c \S+|otp \S+|[\w./@-]+)|ps [a-z]*e[a-z]*(?: .*)?)$|(?:^|^(?:sudo|command|time|then|do|ssh|\w+=\S*) (?:.* )?|\b(?:exec|run|-l?c) (?:.* )?|^(?:sudo )?(?:\/usr)?\/bin\/)env(?: -0)?$|^(?:gci|dir|ls|Get-ChildItem) [eE]nv:/;
const READS_ENVIRONMENT =
  /\/proc\/[^/\s]{1,20}\/environ|(?:print|log|dir|dumps?|stringify|dict|entries|Println)\( ?(?:process\.env|os\.[eE]nviron)(?![\w[]|\.(?!items|copy))|in os\.environ\.items|-p ["']?process\.env(?![\w.[])/;

function isSecretPath(word: string): boolean {
  // A pattern such as `.env*` stands for the files that it matches.
  const path = word.slice(-MAX_PATH).replaceAll("\\", "/");
  return isSecretFile(path.replace(/[*?]+$/, "")) && !MEMBER.test(path);
}

const isSecretVariable = (name: string) => secrecyOf(name, ":") === "secret" || KEY_OR_ADDRESS.test(name);

function asksForSecret(words: string[]): boolean {
  return words.some((word, i) => {
    const verbs = PRINTERS.get(word.slice(word.lastIndexOf("/") + 1));
    if (!verbs) return ASKS_FOR_SECRET.test(word);
    // kubectl takes `secret/name` and `secrets,pods`.
    const following = words.slice(i + 1, i + 1 + VERB_REACH).flatMap((next) => next.split(/[/,]/, 2));
    return verbs.length === 0 || verbs.some((verb) => following.includes(verb));
  });
}

/** Whether any part of a shell command names a secret file or variable, dumps the environment or fetches a secret. */
export function printsSecrets(command: string): boolean {
  if (command.match(WORD)?.some(isSecretPath)) return true;
  for (const [, expanded, capitals] of matches(command, VARIABLE))
    if (isSecretVariable(expanded ?? capitals ?? "")) return true;
  if (command.includes("nv") && READS_ENVIRONMENT.test(command)) return true;
  const parts = command.replace(/\\\r?\n/g, " ").split(/\d?>|[\n;|&)`]|(?<!\w)\(/);
  return parts.some((part) => {
    const words = part.match(/[^\s"']+/g) ?? [];
    return (
      asksForSecret(words) ||
      (/env|set|export|declare|p[as]/i.test(part) &&
        words.length <= 2 * VERB_REACH &&
        DUMPS_ENVIRONMENT.test(words.join(" ").slice(0, MAX_PATH)))
    );
  });
}

/** The file before a match or a line of context, as grep prints them: `path:3:text`, `path-3-text` or `path:text`. */
const SOURCE = /^((?:[A-Z]:)?[^\s:]+?)(?:-\d+-|:|-(?=[A-Z_]+=))/;
const ASSIGNMENT = /(?:^|[\s:\d→+"'-])([A-Za-z_]\w*)(?:=|(?<=[A-Z\d])["']? ?[:=] |(?<=^\w+_\w+) = )(?![=\s])/g;

/** Whether a line of output comes from a secret file, by its own account, or gives a secret variable its value. */
export function showsSecret(line: string): boolean {
  const start = line.slice(0, 2 * MAX_PATH).trimStart();
  if (!start.includes(":") && !start.includes("=")) return false;
  const source = SOURCE.exec(start)?.[1];
  if (source && isSecretPath(source)) return true;
  for (const { 1: name = "", index } of matches(start, ASSIGNMENT)) {
    // In the middle of a line, a name in small letters is an argument in someone's code.
    const isVariable = index === 0 || name === name.toUpperCase();
    if (isVariable && isSecretVariable(name)) return true;
  }
  return false;
}
