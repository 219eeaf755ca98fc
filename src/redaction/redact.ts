import { redactFlags } from "./flags";
import { redactNamed } from "./named";
import { withoutPrivate } from "./private";
import { redactRandom } from "./random";
import { redactSentences } from "./sentences";
import { redactShapes } from "./shapes";

const MAX_ROUNDS = 4;

const byContext = (text: string) => redactSentences(redactNamed(redactFlags(redactShapes(withoutPrivate(text)))));

/** A mask changes what its neighbours stand beside. Going on until nothing changes makes redacted text stay as it is. */
function settle(text: string, pass: (text: string) => string): string {
  let safe = text;
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const next = pass(safe);
    if (next === safe) break;
    safe = next;
  }
  return safe;
}

/**
 * Drops `<private>` text, and replaces each secret with `[redacted]` while keeping its name. Time is linear in the
 * text, whatever it holds. Randomness is judged last, because it can only guess where a secret ends.
 */
export const redact = (text: string): string => settle(text, (each) => redactRandom(byContext(each)));

/** Folders often have random names, and a path without them leads nowhere. */
export const redactPath = (path: string): string =>
  /[\s?=]|:\/\//.test(path) ? redact(path) : settle(path, byContext);
