// The default proposer: MiniLM alone, with no key and no network.

import { dot, type Embed, type Vector } from "../../../embedding/vector";
import { readVocabulary } from "../../../embedding/vocabulary";
import { sum } from "../../../geometry/geometry";
import { CORE_KEYWORDS, keywordHistory } from "../../rules/keywords";
import { type Basin, monthOf } from "../../rules/state";
import type { Cluster } from "../../stores/store";
import type { Proposer } from "../proposer";
import { clusterOf } from "./clusters";
import { decide } from "./decide";
import { read, subjectOf } from "./reading";

const MAX_CACHED = 20_000;

/** `model` is called once, and only when there is something to embed. */
export function localProposer(model: () => Promise<Embed>): Proposer {
  const cache = new Map<string, Vector>();
  let dictionary: Set<string> | undefined;
  let loading: Promise<Embed> | undefined;
  async function embed(text: string): Promise<Vector> {
    loading ??= model();
    const vector = cache.get(text) ?? (await (await loading)(text));
    if (cache.size < MAX_CACHED) cache.set(text, vector);
    return vector;
  }

  return {
    engine: "local",
    model: "all-MiniLM-L6-v2",
    async propose(conversation, memory) {
      const reading = await read(conversation, embed);
      if (!reading) return undefined;
      const everydayWords = dictionary ?? readVocabulary();
      dictionary = everydayWords;
      const seeds: Cluster[] = [];
      for (const basin of memory.state.basins) {
        if (!memory.clusters.some((cluster) => cluster.basin === basin.id)) seeds.push(await seedOf(basin, embed));
      }
      return {
        summary: `About ${reading.terms.slice(0, 5).join(", ")}.`,
        vibes: [],
        decide({ state, clusters }, { kind, at }) {
          const isNew = kind === "conversation";
          const months = isNew ? { [monthOf(new Date(at).toISOString())]: 1 } : {};
          const known = [...clusters, ...seeds.filter((seed) => !clusters.some(({ basin }) => basin === seed.basin))];
          return decide(state, known, clusterOf(reading, state.updateCount, months), isNew, everydayWords);
        },
      };
    },
    consolidate: (basin) => bestCover(basin, embed),
  };
}

/** A basin that someone else named starts from its own words. */
async function seedOf({ id, label, description, keywords }: Basin, embed: Embed): Promise<Cluster> {
  const vector = await subjectOf(`${label}. ${description}`, keywords, embed);
  return { ...clusterOf({ vector, terms: [] }, 0), basin: id, named: true };
}

/** The founding keywords, and then whichever leave the fewest of the rest without a near one. */
async function bestCover(basin: Basin, embed: Embed): Promise<string[]> {
  const words: { text: string; vector: Vector }[] = [];
  for (const text of keywordHistory(basin)) words.push({ text, vector: await embed(text) });
  const chosen = words.filter(({ text }) => basin.founding.includes(text));
  while (chosen.length < Math.min(CORE_KEYWORDS, words.length)) {
    const cover = (extra: (typeof words)[number]) =>
      sum(words.map((word) => Math.max(...[...chosen, extra].map(({ vector }) => dot(vector, word.vector)))));
    const rest = words.filter((word) => !chosen.includes(word)).map((word) => ({ word, cover: cover(word) }));
    chosen.push(rest.reduce((best, next) => (next.cover > best.cover ? next : best)).word);
  }
  return chosen.map(({ text }) => text);
}
