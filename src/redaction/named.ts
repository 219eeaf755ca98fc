// Secrets that only their name gives away. The work is in telling `password: hunter2` from `password: string`.
import { type Secrecy, secrecyOf } from "./names";
import { PLACEHOLDER } from "./shapes";

// A whole name, then `=`, `:` or their like (maybe past a closing quote or a type), or the space after a flag.
const NAME =
  /(?<![\w-])([\w-]+)(?![\w-])((?:\\{0,7}["'`]\]?)?(?:: ?(?:str|string|String|&str) (?==))?[ \t]{0,40}(?::=|=>|=(?!=)|:(?!:))[ \t]{0,40}|>(?=[^<\s]{1,200}<\/)| (?<=(?:--[\w-]{3,40}|aws_\w{9,20}|(?:ENV|login) \S{1,60} ?\w{0,8}) ))/g;
const OPENING = /[bfr]?(\\{0,7})(["'`])/y;
// Values end at an escaped quote or newline too, so that those inside JSON keep to their own string.
const WORD_END = /[\s"'`]|\\[nrt"'\\]|[,;&][\w-]{1,40}=|<\//;
const FIELD_END = /[\s"'`;]|\\[nrt"'\\]/;
const QUERY_END = /[\s"'`&#]|\\[nrtu"'\\]/;
const GLANCE = 64;
const LINE = /[^\r\n"'`\\]*(?:(?<==)"[^\s";]*"[^\r\n"'`\\]*){0,20}/y;
const SCHEME = /(?:bearer|basic|token|digest|negotiate|ntlm|api-?key|oauth|bot|aws4-hmac-sha256) +/iy;

/** A value that only stands for a secret: `$KEY`, `${{ secrets.KEY }}`, `%s`, `<token>`, `****`. */
const REFERENCE = /^(?:\$[({]|\$[A-Z_]+\d?$|\$[a-z_]+$|\{[{\w.]*(?:[ }]|$)|#\{|%[sqv]$|%\w+%$|<[\w -]*>?$|[\W_]*$)/;
const KEYWORD =
  /^(?:true|false|null|nil|none|undefined|string|str|number|int|bool|boolean|bytes|any|unknown|void|await|new|async|function|yes|no|write|read|inherit|required|optional|flag|option|is|to|or|and)$/i;
/** A call, an index, a generic type, a literal of several values, or a member such as `config.token`. */
const EXPRESSION =
  /^[&*!]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*){0,8}(?:!?\(|[[<{])|^[[({]|^[&*!]?[A-Za-z_]+(?:(?:\??\.|::|->)[A-Za-z_]+){1,8}!?$/;
const looksRandom = (value: string) => /[A-Za-z\d+]{16}/.test(value) && /\d/.test(value) && /[A-Za-z]/.test(value);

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

/** Where a string closes: at the same quote, escaped as deeply as it was opened; if cut off, at the end of its line. */
function closing(text: string, from: number, depth: number, quote: string): number {
  let slashes = 0;
  for (let i = from; i < text.length; i++) {
    const char = text[i];
    if (char === "\n" || char === "\r") return i;
    if (char === quote && (slashes < depth || slashes % (2 * depth + 2) === depth)) return i - Math.min(slashes, depth);
    slashes = char === "\\" ? slashes + 1 : 0;
  }
  return text.length;
}

function isSecret(value: string, { name, secrecy, before }: Site): boolean {
  if (value === PLACEHOLDER || REFERENCE.test(value)) return false;
  if (secrecy === "cookie") return /\w=\S/.test(value) || looksRandom(value);
  // Parsers report tokens too.
  if (secrecy === "maybe" || /(?:expected|illegal|unknown) $/i.test(before)) return looksRandom(value);
  return /passw/i.test(name) || !/^(?:\d{1,5}|.{1,3}|[~.]{0,2}\/[a-z_./-]*)$/.test(value);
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
  if (separator === " ") return value.startsWith("-") || /^[A-Z_]+$/.test(value) ? 0 : whole();
  if (inQuery || inList || separator === ">" || (tight && name === name.toUpperCase()))
    return /^[\w.]+[([]$/.test(value) ? 0 : whole();
  if (EXPRESSION.test(value)) return 0;

  const after = text.slice(from + value.length, from + value.length + 2);
  const plain = /^[&*!]?[A-Za-z_]+\??$/.test(value) && !/(?:[a-z][A-Z].{0,2}){5}/.test(value);
  if (plain && /^[,;)}]|^ [}|=?]/.test(after)) return 0;
  if (tight) return whole();
  // A key that starts its line is configuration, whose value may hold spaces. Elsewhere, words make a sentence.
  const ownLine = /(?:^|\n|\\n)[\s\d→+-]*$/.test(before);
  if (ownLine && /pass/i.test(name) && /^ \w/.test(after)) return readAt(LINE, text, from).trimEnd().length;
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
    const end = closing(text, start, slashes.length, quote);
    return isSecret(text.slice(start, end), site) ? [start, end] : null;
  }
  const hasFields =
    secrecy === "cookie" ? /^[\w.-]+=[^\s$]/.test(text.slice(start, start + 80)) : /^(?:dig|oau|aws)/i.test(scheme);
  const length = hasFields ? readAt(LINE, text, start).trimEnd().length : bareLength(site, start);
  return length ? [start, start + length] : null;
}

export function redactNamed(text: string): string {
  let safe = "";
  let copied = 0;
  NAME.lastIndex = 0;
  for (let match = NAME.exec(text); match; match = NAME.exec(text)) {
    const [, word = "", separator = ""] = match;
    // Inside JSON, the n of a \n joins the name after it.
    const at = match.index + Number(text[match.index - 1] === "\\");
    const name = word.slice(at - match.index);
    const secrecy = secrecyOf(name, separator);
    if (!secrecy) continue;
    // As it will read once redacted, so that a second pass decides the same.
    const before =
      copied && at - copied < 40 ? PLACEHOLDER + text.slice(copied, at) : text.slice(Math.max(0, at - 40), at);
    const found = locate({ text, name, secrecy, separator, before }, NAME.lastIndex);
    if (!found) continue;
    safe += text.slice(copied, found[0]) + PLACEHOLDER;
    copied = NAME.lastIndex = found[1];
  }
  return safe + text.slice(copied);
}
