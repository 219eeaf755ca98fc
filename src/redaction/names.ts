// What the name of a variable, flag, key or header says about its value.

/** `secret`: any literal value is one. `maybe`: only a long one with digits is. `doubtful`: only one like a password is. */
export type Secrecy = "secret" | "maybe" | "doubtful" | "authorization" | "cookie";

/** Every name that matters holds one of these. */
export const HINT = /pass|pwd|secret|token|key|auth|cookie|cred|sig|sess|salt|psk|(?:pat|pw|pin|sid)\b/i;
const SECRET =
  /(?:pass_?(?:word|wd|phrase|code)|secret|token|psk|(?:api|access|secret|private|signing|encryption|master|licen[cs]e|account|auth|app|subscription)_?key|(?:db|user|admin|root|smtp|mail|redis|mysql|pg|ssh|ftp|auth|key|store|require|bind|wifi|proxy|login)_?(?:pass|pwd|pw)|masterauth)(?:_?\d+|_base|_value)?$/;
/** In an environment variable these count anywhere, as in DB_PASSWORD_PROD. */
const SECRET_VARIABLE = /(?:^|_)(?:PASSWORD|SECRET|TOKEN|API_?KEY)_|_(?:PASS|PWD|PW|PIN|SALT|PAT|AUTH|CREDENTIALS?)$/;
const ABOUT_A_SECRET =
  /_(?:file|path|dir|ur[il]|endpoint|name|id|type|kind|env|var|header|prefix|store|length|len|size|count|limit|budget|usage|ttl|expiry|regex|pattern|field|required|enabled|error)$|(?:^|_)(?:public|max|min|no|is|has|use|skip|must|should)_/;
const MAYBE = /(?:^|_)(?:keys?|auth|credentials?|secrets?|token|password|salt|pat)(?:_|$)/;

export function secrecyOf(name: string, separator: string): Secrecy | null {
  if (name.length > 100 || !HINT.test(name)) return null;
  const words = name
    .replace(/([a-z\d])(?=[A-Z])/g, "$1_")
    .replaceAll("-", "_")
    .toLowerCase();
  if (words.endsWith("authorization")) return "authorization";
  if (words.endsWith("cookie")) return "cookie";
  if (ABOUT_A_SECRET.test(words)) return SECRET.test(words) ? "maybe" : null;
  // These are also everyday words, as in `tests pass:`. In capitals, PASS is a test result and PWD a folder.
  if (/^(?:[Pp]wd|pw|pass|_auth)$/.test(name)) return /["'=]/.test(separator) ? "secret" : "doubtful";
  if (/^__?(?:pass|pwd?|pin)$/.test(words)) return "secret";
  if (/(?:^|[_.])(?:session|sid)$|sess(?:ion)?id$/.test(words)) return "doubtful";
  if (SECRET.test(words) || SECRET_VARIABLE.test(name)) return "secret";
  if (separator === "=" && /(?:^|_)(?:sig|signature|pass)$/.test(words)) return "maybe";
  return MAYBE.test(words) ? "maybe" : null;
}
