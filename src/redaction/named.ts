// Secrets that only their name gives away. The work is in telling `password: hunter2` from `password: string`.
import { HINT, type Secrecy, secrecyOf } from "./names";
import { closingQuote, isRemark, isStandIn, looksLikePassword, PLACEHOLDER } from "./values";

/** What may come between a name and its value. */
const SEPARATORS = [
  // `=`, `:` and their like, maybe past a closing quote or a type.
  /(?:\\{0,7}["'`]\]?)?(?:: ?(?:str|string|String|&str) (?==))?[ \t]{0,40}(?::=|\?=|\|\|=|=>|<-|=(?!=)|:(?!:))[ \t]{0,40}(?:[|>]-?\r?\n {1,40}|(?:MD5|SHA\d?|md5|sha\d?)\((?='))?/,
  // <password>x</password>
  />(?:<!\[CDATA\[)?(?=[^<\s]{1,200}<\/)/,
  // define('DB_PASSWORD', 'x')
  /\\?["'](?<=\( ?\\?["'][\w.-]{1,100}\\?["']), ?(?=\\?["'])/,
  // key="Password" value="x", and a `name:` with its `value:` below or beside it.
  /\\?["']?,?(?:\s|\\n){1,40}\\?["']?[vV]alue\\?["']?[=:] ?/,
  // setPassword("x"), PASSWORD('x')
  /\((?=\\?["'])/,
  /[ \t]{1,40}/,
];
const SEPARATOR = new RegExp(SEPARATORS.map(({ source }) => source).join("|"), "y");
const MAX_NAME = 100;
const NAME_END = new RegExp(`[\\w-]{0,${MAX_NAME}}`, "y");
const NAME_HINT = new RegExp(HINT, "gi");
/** Commands and directives that take a name, a space and a value. */
const SETTER =
  /(?:(?:\b|\\n)(?:ENV|[Ss]et[Ee]nv|setx|define|set(?: -\w+)?|config|fastcgi_param) (?:[\w./:-]*[.:])?|login \S+\s+)$/;
const OPENING = /[bfrNE]?(\\{0,7})(["'`])/y;
// Values end at an escaped quote or newline too, so that those inside JSON keep to their own string.
const WORD_END = /[\s"'`]|\\[nrt"'\\]|[,;&][\w-]{1,40}=|(?:\]\]>)?<\//;
const FIELD_END = /[\s"'`;]|\\[nrt"'\\]/;
const QUERY_END = /[\s"'`&#]|\\[nrtu"'\\]/;
const QUOTED = /(?<=["'])[^"'\\]{1,100}/y;
const OWN_LINE = /(?:^|\n|\\n)[\s\d→+-]*$/;
const GLANCE = 64;
const LINE = /[^\r\n"'`\\]*(?:(?<==)"[^\s";]*"[^\r\n"'`\\]*){0,20}/y;
const SCHEME = /(?:bearer|basic|token|digest|negotiate|ntlm|api-?key|oauth|bot|aws4-hmac-sha256) +/iy;

const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|string|str|number|int|bool|boolean|bytes|any|unknown|void|await|new|async|function|yes|no|write|read|inherit|required|optional|flag|option|is|to|or|and)$/i;
/** A call, an index, a generic type, a literal of several values, or a member such as `config.token`. */
const EXPRESSION =
  /^[&*!]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*){0,8}(?:!?\(|[[<{])|^[[({]|^[&*!]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+){1,8}!?$/;
const looksIssued = (value: string) => /[A-Za-z\d+]{16}/.test(value) && /\d/.test(value) && /[A-Za-z]/.test(value);

interface Site {
  text: string;
  name: string;
  secrecy: Secrecy;
  separator: string;
  /** Up to 40 characters before the name. */
  before: string;
}

function readAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}

/** An unquoted value, without the punctuation that follows it. */
function upTo(boundary: RegExp, text: string): string {
  let end = boundary.exec(text)?.index ?? text.length;
  while (end && ",;)}.:".includes(text.charAt(end - 1))) end--;
  return text.slice(0, end);
}

function isSecret(value: string, { name, secrecy, before, separator }: Site): boolean {
  if (isStandIn(value)) return false;
  if (secrecy === "cookie") return /\w=\S/.test(value) || looksIssued(value);
  if (secrecy === "doubtful")
    return (
      (separator === "=" || !/id$/i.test(name)) && looksLikePassword(value) && !/^[a-f\d]{8}-|^[\w.]+[([]/.test(value)
    );
  // Parsers report tokens too.
  if (secrecy === "maybe" || /(?:expected|illegal|unknown) $/i.test(before)) return looksIssued(value);
  return /passw|pin$/i.test(name) || !/^(?:\d{1,5}|.{1,3}|[~.]{0,2}\/[a-z_./-]*)$/.test(value);
}

/** The length of the secret in an unquoted value, or 0. */
function bareLength(site: Site, from: number): number {
  const { text, name, separator, before } = site;
  const tight = separator === "=";
  const inQuery = tight && /[?&]$/.test(before);
  const inList = tight && /; ?$/.test(before);
  const boundary = inQuery ? QUERY_END : inList ? FIELD_END : WORD_END;
  // Judging by the start alone keeps `key=key=key=…` linear; the rest is read only when it is about to be skipped.
  const value = upTo(boundary, text.slice(from, from + GLANCE));
  const whole = () => upTo(boundary, text.slice(from)).length;
  if (KEYWORD.test(value) || separator.includes(":=") || !isSecret(value, site)) return 0;
  // A file and a line in it.
  if (separator === ":" && /^\d{1,5}[:-]/.test(value)) return 0;
  if (!separator.trim()) return value.startsWith("-") || /^[A-Z_]+$/.test(value) ? 0 : whole();
  if (inQuery || inList || separator.startsWith(">") || (tight && name === name.toUpperCase()))
    return /^[\w.]+[([]$/.test(value) ? 0 : whole();
  if (EXPRESSION.test(value)) return 0;

  const after = text.slice(from + value.length, from + value.length + 2);
  const plain = /^[&*!]?[A-Za-z_]+\??$/.test(value) && !/(?:[a-z][A-Z].{0,2}){5}/.test(value);
  if (plain && /^[,;)}]|^ [}|=?]/.test(after) && !(tight && after.startsWith(";"))) return 0;
  if (tight) return whole();
  // A key that starts its line is configuration, whose value may hold spaces. Elsewhere, words make a sentence.
  const ownLine = OWN_LINE.test(before);
  if (ownLine && /pass/i.test(name) && /^ \w/.test(after)) return readAt(LINE, text, from).trimEnd().length;
  // "Invalid token: expired". Nobody issues a token that is a word, though people choose such passwords.
  if (plain && (isRemark(value) || (!ownLine && /^[Tt]oken$/.test(name)))) return 0;
  return plain && /^:? [\w"'(]?/.test(after) && !ownLine ? 0 : whole();
}

/** The start and end of the secret at `from`, if there is one. */
function locate(site: Site, from: number): [number, number] | null {
  const { text, secrecy } = site;
  OPENING.lastIndex = from;
  const [opening = "", slashes = "", quote] = OPENING.exec(text) ?? [];
  let start = from + opening.length;
  const scheme = secrecy === "maybe" ? "" : readAt(SCHEME, text, start);
  start += scheme.length;
  if (quote) {
    // In `print("token:", value)` this quote closes a string.
    if (/^(?:[,;)][\s)]| [+|&>-]|\)?$|\);)/.test(text.slice(start, start + 2))) return null;
    const end = closingQuote(text, start, slashes.length, quote);
    return isSecret(text.slice(start, end), site) ? [start, end] : null;
  }
  const hasFields =
    secrecy === "cookie" ? /^[\w.-]+=[^\s$]/.test(text.slice(start, start + 80)) : /^(?:dig|oau|aws)/i.test(scheme);
  const length = hasFields ? readAt(LINE, text, start).trimEnd().length : bareLength(site, start);
  return length ? [start, start + length] : null;
}

/** Whether a space or a bracket gives this name a value. Mostly they are just prose, or a call that fetches one. */
function assigns({ text, name, secrecy, separator, before }: Site, from: number): boolean {
  if (separator === "(") return secrecy === "secret" && /^(?:set|with|password$)/i.test(name);
  if (separator.includes(",") && !/value/i.test(separator))
    return /^[A-Z\d_]+$/.test(name)
      ? !/(?:get\w*|env|contains\w*)\(\W+$/i.test(before) || looksLikePassword(readAt(QUOTED, text, from + 1))
      : /(?:set|put|add|define)\w*\( ?\\?["'][\w.]*$/i.test(before);
  if (separator.trim()) return true;
  if (name.startsWith("-")) return name.startsWith("--") || /\s$/.test(before);
  if (secrecy !== "secret") return false;
  if (SETTER.test(before) && (/[_.:]/.test(name + before.slice(-1)) || /config |login \S+\s+$/.test(before)))
    return true;
  // A directive alone on its line, as in `requirepass x`.
  const value = /^(?:"[^"\n]+"|[^\s"]+?)(?=;?(?:\r?\n|\\n|$))/.exec(text.slice(from, from + GLANCE))?.[0] ?? "";
  return (
    OWN_LINE.test(before) &&
    (value.startsWith('"') || looksLikePassword(value) || /^(?:requirepass|masterauth)$/.test(name))
  );
}

export function redactNamed(text: string): string {
  let safe = "";
  let copied = 0;
  NAME_HINT.lastIndex = 0;
  for (let match = NAME_HINT.exec(text); match; match = NAME_HINT.exec(text)) {
    const end = match.index + readAt(NAME_END, text, match.index).length;
    NAME_HINT.lastIndex = end;
    const separator = readAt(SEPARATOR, text, end);
    if (!separator) continue;
    let at = match.index;
    while (at > copied && end - at <= MAX_NAME && /[\w-]/.test(text.charAt(at - 1))) at--;
    // Inside JSON, the n of a \n joins the name after it.
    if (text[at - 1] === "\\" && /[nrt]/.test(text.charAt(at))) at++;
    const name = text.slice(at, end);
    const secrecy = secrecyOf(name, separator);
    if (!secrecy) continue;
    const before = text.slice(Math.max(0, at - 40), at);
    const site = { text, name, secrecy, separator, before };
    const from = end + separator.length;
    const found = assigns(site, from) && locate(site, from);
    if (!found) continue;
    safe += text.slice(copied, found[0]) + PLACEHOLDER;
    copied = NAME_HINT.lastIndex = found[1];
  }
  return safe + text.slice(copied);
}
