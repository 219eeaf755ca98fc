// What a value says about itself, where the words around it leave open whether it is a secret.

export const PLACEHOLDER = "[redacted]";

const REFERENCE =
  /^(?:\$[({]|\$[A-Z_]+\d?$|\$\d$|\$[a-z_]+$|\{[{\w.]*(?:[ }]|$)|#\{|%[sqv]$|%\w+%$|<[\w -]*>?$|[\W_]*$)/;

/** A value that only stands for a secret: `$KEY`, `${{ secrets.KEY }}`, `%s`, `<token>`, `****`. */
export const isStandIn = (value: string): boolean => /^\[redacted\b/i.test(value) || REFERENCE.test(value);

/** A path, file, address, call, flag, version or measure, or a term with a number in it. */
const TECHNICAL =
  /^(?:[~.]*\/|-|#\d+$|v?\d+(?:\.\d+)+|\d+(?:[a-z]{1,2}|[-–][\w-]+|bits?|min)$)|:\/\/|\w\/.*\/|\.[a-z]{1,4}(?::[\d:-]+)?$|^[\w.]+\((?:[^)]*$|.*\)$)|^\w+=.|^localhost:|^(?:sha|md|base|utf|argon|pbkdf|oauth|aes|rsa|[hre]s|ed|x|ipv|https?|u?int|float|python|node|pkcs|fido|auth|i|k|e|s|ec|win|arm|amd|rfc|iso)-?\d+[a-z]{0,2}$/i;

export const isTechnical = (word: string): boolean => TECHNICAL.test(word);

/** Whether a word mixes letters with digits or symbols as passwords do, and words and names seldom do. */
export function looksLikePassword(word: string): boolean {
  if (word.length < 6 || word.length > 128 || !/[A-Za-z]/.test(word)) return false;
  return /\d|\w[!@#$%^&*+]+\w/.test(word) && !/\s/.test(word) && !isTechnical(word) && !isStandIn(word);
}

const words = (list: string) => new Set(list.split(" "));
const FUNCTION_WORDS = words(
  "a an the this that these those my your our their his her its it i we you they he she me us them is are was were " +
    "be been has have had do does did can will would should must may and or but so if then than when while because " +
    "which what where who how why as at by for from in into of off on onto to via with without under over within " +
    "not no never now still also too very just only already always again all any some each both either neither " +
    "more less here there please thanks ok okay yes about after before until unless since like per through",
);
const STATES = words(
  "wrong right correct incorrect invalid valid empty blank null nil none undefined true false unknown unset set " +
    "reset sent kept shown hidden given known taken written read lost spent chosen forgotten stolen broken gone bad good fine " +
    "weak strong short long shorter longer old new same different safe unsafe secure insecure secret public plain " +
    "plaintext present absent mandatory necessary default random stale fresh error failure mismatch string text " +
    "below above inside elsewhere somewhere something nothing whatever part one out up down back built made found " +
    "put left held case work match login log sign access use get make check be continue proceed cannot unique",
);

/** A word that holds a sentence together, and so ends whatever value came before it. */
export const isFunctionWord = (word: string): boolean =>
  FUNCTION_WORDS.has(word.toLowerCase().replace(/(?:n['’]t|['’]\w+)$/, ""));

/** A word that says something about a secret, as in "the token is expired", and is not the secret. */
export const isRemark = (word: string): boolean =>
  isFunctionWord(word) ||
  STATES.has(word.toLowerCase()) ||
  /^[A-Za-z][a-z-]{2,}(?:ed|ing|ly|[ai]ble|ive|al|ous|less|ent|ion)$/.test(word);

/** Where a string closes: at the same quote, escaped as deeply as it was opened; if cut off, at the end of its line. */
export function closingQuote(text: string, from: number, depth: number, quote: string): number {
  let slashes = 0;
  for (let i = from; i < text.length; i++) {
    const char = text[i];
    if (char === "\n" || char === "\r") return i;
    if (char === quote && (slashes < depth || slashes % (2 * depth + 2) === depth)) return i - Math.min(slashes, depth);
    slashes = char === "\\" ? slashes + 1 : 0;
  }
  return text.length;
}
