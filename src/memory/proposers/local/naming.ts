// A label and a description for a cluster, from the terms that recur in it and not everywhere else.
import { memoryText } from "../../rules/parse";
import { TEXT_LIMITS } from "../../rules/state";
import type { Cluster, Tally } from "../../stores/store";
import { termKey, wordsOf } from "./terms";

const LABEL_TERMS = 3;
const DESCRIBED_TERMS = 10;
/** Terms that only one conversation had are used only to make up this number. */
const UNCONFIRMED_TERMS = 6;
/** A phrase says more than its words, and is rarer. */
const PHRASE_BONUS = 1.7;

const listed = (items: string[]) => [items.slice(0, -1).join(", "), items.at(-1)].filter(Boolean).join(" and ");

const usual = (tally: Tally, atLeast: number) => tally.filter(([, times]) => times >= atLeast).map(([name]) => name);

/** The project that most of its conversations were in, if there is one. */
const homeOf = (cluster: Cluster) => usual(cluster.projects, cluster.size * 0.6)[0];

/** The best first, with no word twice. Those in `favoured` hold their places against a slightly better one. */
export function subjectsOf(cluster: Cluster, others: Cluster[], favoured = ""): string[] {
  const elsewhere = new Map<string, number>();
  for (const { terms, size } of others.filter((other) => other !== cluster && other.basin)) {
    for (const [text, times] of terms) {
      elsewhere.set(termKey(text), (elsewhere.get(termKey(text)) ?? 0) + (times - 1) / size);
    }
  }
  const kept = new Set(favoured.split(/, | – | and /).map(termKey));
  const scored = cluster.terms.map(([text, times], i) => {
    const share = times / cluster.size;
    const phrase = text.includes(" ") && times > 1 ? PHRASE_BONUS : 1;
    const ownness = share / (share + (elsewhere.get(termKey(text)) ?? 0));
    return { text, times, score: share * ownness * phrase * (kept.has(termKey(text)) ? 1.4 : 1) * 0.995 ** i };
  });
  const used = new Set<string>();
  const inLabel = wordsOf(homeOf(cluster) ?? "");
  return scored
    .sort((a, b) => b.score - a.score)
    .filter(({ text }) => {
      // The first five letters, so that "validate" and "validation" are one word.
      const stems = wordsOf(text).map((word) => word.slice(0, 5));
      if (wordsOf(text).every((word) => inLabel.includes(word)) || stems.some((stem) => used.has(stem))) return false;
      for (const stem of stems) used.add(stem);
      return true;
    })
    .filter(({ times }, rank) => times > 1 || rank < UNCONFIRMED_TERMS)
    .map(({ text }) => text);
}

export function nameOf(cluster: Cluster, others: Cluster[], currentLabel?: string) {
  const subjects = subjectsOf(cluster, others, currentLabel);
  const home = homeOf(cluster);
  const labelWith = (terms: number) => {
    const about = listed(subjects.slice(0, terms));
    return home
      ? [home, about].filter(Boolean).join(" – ")
      : about.replace(/^\p{Ll}(?!\p{Lu})/u, (c) => c.toUpperCase());
  };
  let terms = LABEL_TERMS;
  while (terms > 1 && labelWith(terms).length > TEXT_LIMITS.label) terms--;

  const languages = usual(cluster.languages, Math.max(1, cluster.size * 0.25)).slice(0, 3);
  const projects = usual(cluster.projects, cluster.size * 0.15).slice(0, 3);
  const setting = [
    languages.length > 0 ? `${listed(languages)} work` : "Work",
    projects.length > 0 && `in the ${listed(projects)} project${projects.length > 1 ? "s" : ""}`,
    subjects.length > 0 && `on ${listed(subjects.slice(0, DESCRIBED_TERMS))}`,
  ];
  return {
    // As it will be stored, since the basin's id is made from it.
    label: memoryText(labelWith(terms), TEXT_LIMITS.label),
    description: `${setting.filter(Boolean).join(" ")}.`,
    keywords: subjects.slice(0, 3),
  };
}
