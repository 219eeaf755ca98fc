// A basin has ten keyword slots. The second time that they overflow, they are rewritten as five.
import { type Basin, MAX_KEYWORDS, sameText } from "./state";

export const CORE_KEYWORDS = 5;
/** Each rewrite is more general than the last, and after three the words would say nothing. */
export const MAX_CONSOLIDATIONS = 3;
const CAP_HITS_DUE = 2;
const MAX_EVICTED = 20;

export const hasWord = (words: string[], word: string): boolean => words.some((other) => sameText(other, word));

export const distinct = (words: string[]): string[] => words.filter((word, i) => !hasWord(words.slice(0, i), word));

/** Removes first, so that a swap needs no free slot. Past the cap the oldest go, but never the basin's core. */
export function changeKeywords(basin: Basin, added: string[], removed: string[]): void {
  const core = basin.consolidationCount > 0 ? basin.keywords.slice(0, CORE_KEYWORDS) : basin.founding;
  const all = distinct([...basin.keywords.filter((word) => !hasWord(removed, word)), ...added]);
  const evicted = all.filter((word) => !hasWord(core, word)).slice(0, Math.max(0, all.length - MAX_KEYWORDS));
  basin.keywords = all.filter((word) => !evicted.includes(word));
  basin.founding = basin.founding.filter((word) => !hasWord(removed, word));
  basin.evicted = distinct([...basin.evicted, ...evicted])
    .filter((word) => !hasWord(removed, word))
    .slice(-MAX_EVICTED);
  if (evicted.length > 0) basin.capHits++;
}

export const consolidationDue = (basin: Basin): boolean =>
  basin.capHits >= CAP_HITS_DUE && basin.consolidationCount < MAX_CONSOLIDATIONS;

/** All that a consolidation has to cover. */
export const keywordHistory = (basin: Basin): string[] =>
  distinct([...basin.founding, ...basin.evicted, ...basin.keywords]);

export function consolidateKeywords(basin: Basin, keywords: string[]): void {
  if (keywords.length === 0) return;
  basin.keywords = distinct(keywords).slice(0, CORE_KEYWORDS);
  basin.evicted = [];
  basin.capHits = 0;
  basin.consolidationCount++;
}
