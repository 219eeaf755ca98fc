// One lint rule has many messages, each with the names and numbers of one finding. This finds what they have in common.

const COMPARED = 30;
/** So much of a message says what the rule wants, and what follows its first name is detail. */
const ENOUGH_CHARS = 40;
const WORD = /[^\s(),:`"]+/g;

/** The commonest kind of message, with "…" for each word that most of its kind lack. `messages` are oldest first. */
export function usualMessage(messages: string[]): string {
  const latest = messages.filter(Boolean).slice(-COMPARED).reverse();
  const wordSets = latest.map((message) => new Set(message.match(WORD)));
  const sharing = (words: Set<string>) =>
    wordSets.filter((other) => [...words].filter((word) => other.has(word)).length * 2 >= words.size);
  const kinds = wordSets.map((words, i) => ({ message: latest[i] ?? "", alike: sharing(words) }));
  const [usual] = kinds.sort((a, b) => b.alike.length - a.alike.length);
  if (!usual) return "";

  const isUsual = (word: string) => usual.alike.filter((words) => words.has(word)).length * 2 > usual.alike.length;
  const masked = usual.message
    .replace(WORD, (word) => (isUsual(word) ? word : "…"))
    .replace(/…(?:[\s,:/]+…)+/g, "…")
    .replace(/([`"])…\1/g, "…");
  const detail = masked.indexOf("…", ENOUGH_CHARS);
  return detail < 0 ? masked : masked.slice(0, detail + 1);
}
