// A label and a description for a cluster, from the titles of its most typical conversations.
import { sum } from "../../../geometry/geometry";
import { isCommon, stemsOf } from "../../rules/common-words";
import { memoryText } from "../../rules/parse";
import { TEXT_LIMITS } from "../../rules/state";
import type { Cluster, Title } from "../../stores/store";
import { homeOf, shareHome } from "./clusters";
import { phrasesOf, termKey, wordsOf } from "./terms";
import { capitalised, titleWhile } from "./titles";

/** Everyday words, in lower case. */
export type Dictionary = ReadonlySet<string>;

const PHRASE_WORDS = 3;
/** A project's main basin goes by the project's name alone, unless this share of its conversations had one phrase. */
const TYPICAL_SHARE = 0.75;
/** The present label holds its place against a slightly better one. */
const PRESENT_BONUS = 1.4;
const WRITTEN_BONUS = 2;
/** With this many conversations, one title no longer stands for them all. */
const SECOND_TITLE_AT = 5;

/** What the words of one cluster say about it, beside the basins around it. */
export class Naming {
  private readonly times: Map<string, number>;
  private readonly elsewhere = new Map<string, number>();
  /** It has most of its project's conversations. */
  private readonly isMain: boolean;
  private readonly home: string | undefined;

  constructor(
    private readonly cluster: Cluster,
    clusters: Cluster[],
    private readonly dictionary: Dictionary,
  ) {
    this.home = homeOf(cluster);
    const others = clusters.filter((other) => other !== cluster && other.basin);
    const siblings = others.filter((other) => shareHome(cluster, other));
    this.isMain = cluster.size > 2 * sum(siblings.map(({ size }) => size));
    this.times = new Map(cluster.terms.map(([text, times]) => [termKey(text), times]));
    for (const { terms, size } of others) {
      for (const [text, times] of terms) {
        this.elsewhere.set(termKey(text), (this.elsewhere.get(termKey(text)) ?? 0) + (times - 1) / size);
      }
    }
  }

  /** The terms that recur here and not everywhere else, the best first. */
  keywords(): string[] {
    const terms = this.cluster.terms.flatMap(([text, times]) => (this.recurs(times) && this.mayShow(text) ? text : []));
    return terms.filter((text) => this.score(text) > 0).sort((a, b) => this.score(b) - this.score(a));
  }

  /** The labels that would do, the best first. None if all that it has said is odd. */
  labels(present = ""): string[] {
    const inTitles = this.cluster.titles.flatMap(({ text }) => phrasesOf(text)).flatMap(partsOf);
    const scoreOf = (phrase: string) => {
      const weight = sum(phrase.split(" ").map((word) => this.score(word)));
      return weight * (termKey(present).endsWith(termKey(phrase)) ? PRESENT_BONUS : 1);
    };
    const fits = (phrase: string) =>
      this.mayShow(phrase) &&
      phrase.split(" ").every((word) => this.score(word) > 0 && this.recurs(this.times.get(termKey(word)) ?? 0));
    // Of two that score the same, a title's phrase comes first.
    const phrases = [...new Set([...inTitles, ...this.keywords()])]
      .filter(fits)
      .map((phrase) => ({ phrase, score: scoreOf(phrase) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, 5)
      .map(({ phrase }) => phrase);
    const { home } = this;
    const labels = phrases.map((phrase) => (home ? `${home} – ${this.spelling(phrase)}` : capitalised(phrase)));
    const isTypical = phrases[0]?.split(" ").every((word) => this.share(word) >= TYPICAL_SHARE);
    if (home) labels.splice(this.isMain && !isTypical ? 0 : labels.length, 0, home);
    // As they will be stored, since a basin's id is made from its label.
    return labels.map((label) => memoryText(label, TEXT_LIMITS.label));
  }

  description(): string {
    const typical = this.cluster.titles
      .map((title) => ({ ...title, text: titleWhile(title.text, (word) => this.mayShow(word)) }))
      .filter((title) => title.text && this.isOfHome(title))
      .sort((a, b) => this.typicality(b) - this.typicality(a))
      .map(({ text }) => text);
    return [...new Set(typical)].slice(0, this.cluster.size < SECOND_TITLE_AT ? 1 : 2).join("; ");
  }

  /** How much of what the cluster is about a title says, without favouring a long one. */
  typicality(title: Title): number {
    if (!this.isOfHome(title)) return 0;
    const { text, written } = title;
    const said = sum([...new Set(phrasesOf(text).flat())].map((word) => this.score(word)));
    return (said * (written ? WRITTEN_BONUS : 1)) / Math.sqrt(text.split(" ").length + 3);
  }

  /** A title from another project would mislead as an example of this one's work. */
  private isOfHome({ project }: Title): boolean {
    return this.home === undefined || project === undefined || project === this.home;
  }

  /** A small cluster has had no chance to repeat itself. */
  private recurs(times: number): boolean {
    return times > 1 || this.cluster.size < 3;
  }

  private share(term: string): number {
    return (this.times.get(termKey(term)) ?? 0) / this.cluster.size;
  }

  private score(term: string): number {
    const share = this.share(term);
    const inHome = wordsOf(this.home ?? "");
    if (share === 0 || wordsOf(term).every((word) => inHome.includes(word))) return 0;
    return share ** 2 / (share + (this.elsewhere.get(termKey(term)) ?? 0));
  }

  /** A word that no dictionary has may be a typo, a name or a password, until a second conversation uses it too. */
  private mayShow(term: string): boolean {
    const isEveryday = (word: string) =>
      !/\p{sc=Latin}/u.test(word) || isCommon(word) || stemsOf(word).some((stem) => this.dictionary.has(stem));
    const isKnown = (word: string) =>
      (this.times.get(termKey(word)) ?? 0) > 1 || word.toLowerCase().split(/['’-]/).every(isEveryday);
    return term.split(" ").every(isKnown);
  }

  /** Without the capitals that it had only for being in a title. */
  private spelling(phrase: string): string {
    const usual = (word: string) => this.cluster.terms.find(([text]) => termKey(text) === termKey(word))?.[0] ?? word;
    return phrase.split(" ").map(usual).join(" ");
  }
}

/** Each run of a few neighbouring words. */
const partsOf = (words: string[]): string[] =>
  words.flatMap((_, start) =>
    words.slice(start, start + PHRASE_WORDS).map((_, i) => words.slice(start, start + i + 1).join(" ")),
  );
