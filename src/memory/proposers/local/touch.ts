// What a conversation does to the basins that it belongs to.
import { heaviestFirst } from "../../rules/measures";
import type { Basin } from "../../rules/state";
import type { Update } from "../../rules/update";
import { MAX_WEIGHT, MEAN_WEIGHT } from "../../rules/weights";
import type { Cluster } from "../../stores/store";
import { termKey } from "./terms";

const MAIN_DELTA = 0.1;
const SIDE_DELTA = 0.05;
const NEW_KEYWORDS = 2;

/** Less for a basin that is heavy already, so that none ends up pinned at the ceiling. */
const gain = ({ weight }: Basin, most: number) =>
  most * Math.min(1, (MAX_WEIGHT - weight) / (MAX_WEIGHT - MEAN_WEIGHT));

/** New keywords are the conversation's own terms, in the order of `subjects`: how well they stand for the basin. */
export function touch(basin: Basin, side: Basin | undefined, arrival: Cluster, subjects: string[]): Update {
  const said = arrival.terms.map(([text]) => text);
  const isAmong = (terms: string[], text: string) => terms.some((other) => termKey(other) === termKey(text));
  const new_keywords = subjects.filter((text) => isAmong(said, text) && !isAmong(basin.keywords, text));
  const main = {
    id: basin.id,
    weight_delta: gain(basin, MAIN_DELTA),
    new_keywords: new_keywords.slice(0, NEW_KEYWORDS),
  };
  if (!side) return { basin_updates: [main] };
  return {
    basin_updates: [main, { id: side.id, weight_delta: gain(side, SIDE_DELTA) }],
    new_connections: [{ from: basin.id, to: side.id, reason: `both came up with ${said.slice(0, 2).join(" and ")}` }],
  };
}

/** Whether the heaviest basin has led for the last five updates, after trailing for all the fifteen before. */
export function leadChanged(basins: Basin[]): boolean {
  const [top, ...rest] = heaviestFirst(basins);
  const led = (ago: number) =>
    rest.every(({ trajectory }) => (top?.trajectory.at(-ago) ?? 0) > (trajectory.at(-ago) ?? -1));
  return Array.from({ length: 20 }, (_, i) => i + 1).every((ago) => led(ago) === ago <= 5);
}
