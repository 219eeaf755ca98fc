// Passwords on a command line, behind flags too short to name them.
import { closingQuote, isStandIn, looksLikePassword, PLACEHOLDER } from "./values";

const FLAG = /\s(?:--([a-z][\w-]{1,30})[ =]|-[a-zA-Z]{1,5}([uU]) |-([a-zA-Z]) ?|\/(p):)(\\?["'])?/g;
/** A capital, a word and a number, or a symbol among letters and digits: a password behind any flag at all. */
const TYPICAL = /^(?:[\w.-]+[=:])?(?=[A-Z][a-z]{4,}\d{2,}[!@#$%*]*$|(?=.*\d)[A-Za-z\d]+[!#$%^&*]+[A-Za-z\d!#$%^&*]*$)/;
const BARE_VALUE_END = /[\s"'`\\]|;(?!\S)/g;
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
const NAMES_A_USER = /\s(?:-[uU]|\/u:|--user(?:name)?[ =])/;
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
  if (name.length === 1 && PROGRAMS[name]?.test(`${before} `)) return true;
  if (/key$|auth$|cred|secret|^body$/.test(name))
    return looksLikePassword(value) && (name !== "body" || before.includes("secret"));
  if (!/^[pPw]$/.test(name) || OTHER_USES.test(`${before} `)) return false;
  // `-print0` is a flag of its own.
  if (isJoined) return looksLikePassword(value) && /^[A-Z]/.test(value);
  if (name !== "w" && looksLikePassword(value)) return true;
  return NAMES_A_USER.test(`${before} ${after}`) && !PORTS_OR_PATH.test(value) && !JOINED.test(`${before} `);
}

/** Where in a flag's value the secret starts, or -1. */
function secretStart(flag: Flag): number {
  const { name, value, before } = flag;
  if ((name === "b" || name === "cookie") && !flag.isJoined && /^[\w.-]+=[^$]/.test(value)) return 0;
  // A user and a password in one value: `curl -u me:secret`, `smbclient -U me%secret`, `http -a me:secret`.
  const user =
    /^(?:[uUa]|(?:proxy-)?user|auth|creds|login)$/.test(name) && /^[\w.@\\/-]{0,128}[:%,](?!\/\/)/.exec(value)?.[0];
  if (user && /\b(?:curl|https?|xh|smb\w+|rpcclient|lftp)\b/.test(before)) return user.length;
  if (user && looksLikePassword(value.slice(user.length))) return user.length;
  if (isPassword(flag)) return 0;
  const offset = flag.isJoined ? undefined : TYPICAL.exec(value)?.[0].length;
  return offset !== undefined && looksLikePassword(value.slice(offset)) ? offset : -1;
}

function valueEnd(text: string, start: number, quote: string | undefined): number {
  if (quote) return closingQuote(text, start, quote.length - 1, quote.slice(-1));
  BARE_VALUE_END.lastIndex = start;
  return BARE_VALUE_END.exec(text)?.index ?? text.length;
}

export function redactFlags(text: string): string {
  if (!text.includes(" -") && !text.includes(" /p:")) return text;
  let safe = "";
  let copied = 0;
  FLAG.lastIndex = 0;
  for (let match = FLAG.exec(text); match; match = FLAG.exec(text)) {
    const [lead, long, last, letter, slashed, quote] = match;
    const start = FLAG.lastIndex;
    const glance = text.slice(start, start + REACH);
    const value = glance.slice(0, valueEnd(glance, 0, quote));
    if (!value || (!quote && value.startsWith("-"))) {
      // The space after this flag also comes before the next.
      FLAG.lastIndex = start - 1;
      continue;
    }
    const offset = secretStart({
      name: long ?? last ?? letter ?? slashed ?? "",
      value,
      isJoined: Boolean(letter) && lead[3] !== " ",
      before:
        text
          .slice(Math.max(0, match.index - REACH), match.index)
          .split(COMMAND_END)
          .at(-1) ?? "",
      after: glance.slice(value.length).split(COMMAND_END, 1)[0] ?? "",
    });
    if (offset < 0 || isStandIn(value.slice(offset))) continue;
    safe += text.slice(copied, start + offset) + PLACEHOLDER;
    copied = FLAG.lastIndex = valueEnd(text, start, quote);
  }
  return safe + text.slice(copied);
}
