// Passwords on a command line, behind flags too short to name them.
import { closingQuote, isStandIn, looksLikePassword, PLACEHOLDER } from "./values";

const FLAG = /\s(?:--(?:proxy-)?(user|auth|creds|cookie)[ =]|-[a-zA-Z]{1,5}([uU]) |-([pPawkNbuU]) ?)(\\?["'])?/g;
const BARE_VALUE = /(?:[^\s"'`\\;]|;(?=\S))*/y;
const COMMAND_END = /(?<!\\\r?)\n|(?<!\\\\)\\n|[;|&] /;
/** How far a flag may stand from its program, or from the flag that names the user. */
const REACH = 300;

/** For each flag, the programs in which its value is a password whatever it looks like. */
const PROGRAMS: Record<string, RegExp> = {
  p: /\b(?:login|mongo\w*) /,
  P: /\b(?:sqlcmd|bcp|[oi]sql|(?:un)?zip|ipmitool|mosquitto_\w+|ssh-keygen) /,
  a: /\b(?:redis|valkey|keydb)-cli /,
  w: /\b(?:ldap\w+|add-\w+-password) /,
  k: /\bopenssl /,
  N: /\bssh-keygen /,
};
/** In these, `-pword` is a password and `-p word` is not. */
const JOINED = /\b(?:mysql\w*|mariadb[\w-]*|7z[az]?|(?:un)?rar) /;
/** In these, -p and -P take a package, path, pattern or process. In any other program they may take a password. */
const OTHER_USES =
  /\b(?:mkdir|cp|cargo|git|go|tsc|npx|pytest|grep|rg|perl|sed|patch|ps|ssh|scp|node|claude|gradlew?|dotnet|mvnw?|conda|uv|compose|nix-shell|read|unittest|docker run) /;
const NAMES_A_USER = /\s(?:-[uU]|--user(?:name)?[ =])/;
const PORTS_OR_PATH = /^(?:\d{1,5}(?:[:,-][\d:.,-]+)?(?:\/\w+)?$|[\d.]+:\d|[~.]*\/)/;

interface Flag {
  /** Its letter or name, without dashes. */
  name: string;
  value: string;
  /** Whether the value follows with no space between. */
  isJoined: boolean;
  /** The rest of the same command. */
  before: string;
  after: string;
}

function isPassword({ name, value, isJoined, before, after }: Flag): boolean {
  if (name === "p" && (before.endsWith("sshpass") || (isJoined && JOINED.test(`${before} `)))) return true;
  if (name === "p" && PORTS_OR_PATH.test(value)) return false;
  if (PROGRAMS[name]?.test(`${before} `)) return true;
  if (!/^[pPw]$/.test(name) || OTHER_USES.test(`${before} `)) return false;
  // `-print0` is a flag of its own.
  if (isJoined) return looksLikePassword(value) && /^[A-Z]/.test(value);
  if (name !== "w" && looksLikePassword(value)) return true;
  return NAMES_A_USER.test(`${before} ${after}`) && !PORTS_OR_PATH.test(value) && !JOINED.test(`${before} `);
}

/** Where in a flag's value the secret starts, or -1. */
function secretStart(flag: Flag): number {
  const { name, value, before } = flag;
  if (name === "b" || name === "cookie") return !flag.isJoined && /^[\w.-]+=[^$]/.test(value) ? 0 : -1;
  // A user and a password in one value: `curl -u me:secret`, `smbclient -U me%secret`, `http -a me:secret`.
  const user = /^(?:[uU]|user|auth|creds|a)$/.test(name) && /^[\w.@\\/-]{0,128}[:%](?!\/\/)/.exec(value)?.[0];
  if (user && /\b(?:curl|https?|xh|smb\w+|rpcclient)\b/.test(before)) return user.length;
  if (user && looksLikePassword(value.slice(user.length))) return user.length;
  return isPassword(flag) ? 0 : -1;
}

export function redactFlags(text: string): string {
  if (!text.includes(" -")) return text;
  let safe = "";
  let copied = 0;
  FLAG.lastIndex = 0;
  for (let match = FLAG.exec(text); match; match = FLAG.exec(text)) {
    const [lead, long, last, letter, quote] = match;
    const start = FLAG.lastIndex;
    const glance = text.slice(start, start + REACH);
    BARE_VALUE.lastIndex = 0;
    const length = quote
      ? closingQuote(glance, 0, quote.length - 1, quote.slice(-1))
      : BARE_VALUE.exec(glance)?.[0].length;
    const value = glance.slice(0, length);
    if (!value || (!quote && value.startsWith("-"))) continue;
    const offset = secretStart({
      name: long ?? last ?? letter ?? "",
      value,
      isJoined: Boolean(letter) && lead[3] !== " ",
      before:
        text
          .slice(Math.max(0, match.index - REACH), match.index)
          .split(COMMAND_END)
          .at(-1) ?? "",
      after: glance.slice(length).split(COMMAND_END, 1)[0] ?? "",
    });
    if (offset < 0 || isStandIn(value.slice(offset))) continue;
    safe += text.slice(copied, start + offset) + PLACEHOLDER;
    copied = FLAG.lastIndex = start + value.length;
  }
  return safe + text.slice(copied);
}
