// Connections and emerging patterns. Both last only while conversations keep bringing them up.
import { distinct, hasWord } from "./keywords";
import { type MemoryState, sameText } from "./state";

const MAX_CONNECTIONS = 60;
const MAX_PATTERNS = 5;
const HALF_LIFE_UPDATES = 15;
const HALF_LIFE_DAYS = 30;
const FADED = 0.25;

export function fadeThemes(state: MemoryState, days: number): void {
  const kept = 0.5 ** (1 / HALF_LIFE_UPDATES + days / HALF_LIFE_DAYS);
  const faded = <T extends { strength: number }>(themes: T[]) =>
    themes.map((theme) => ({ ...theme, strength: theme.strength * kept })).filter(({ strength }) => strength >= FADED);
  state.connections = faded(state.connections);
  state.patterns = faded(state.patterns);
}

/** A connection has no direction, so a pair has one at most. */
export function connect(state: MemoryState, from: string | undefined, to: string | undefined, reason: string): void {
  if (from === undefined || to === undefined || from === to) return;
  const known = state.connections.find((other) => [other.from, other.to].every((id) => id === from || id === to));
  const renewed = { from, to, reason: reason || (known?.reason ?? ""), strength: 1 };
  state.connections = [...state.connections.filter((other) => other !== known), renewed].slice(-MAX_CONNECTIONS);
}

export function notePatterns(state: MemoryState, mentioned: string[], settled: string[]): void {
  for (const text of distinct(mentioned)) {
    const known = state.patterns.find((pattern) => sameText(pattern.text, text));
    if (known) Object.assign(known, { count: known.count + 1, strength: known.strength + 1 });
    else state.patterns.push({ text, count: 1, strength: 1 });
  }
  state.patterns = state.patterns
    .filter(({ text }) => !hasWord(settled, text))
    .sort((a, b) => b.strength - a.strength)
    .slice(0, MAX_PATTERNS);
}
