// A finding is one thing in a session that its user would want to know, worded for them.
import type { Episode, Steer } from "../../detection/episodes";
import type { Problem } from "../../detection/problems/problems";
import type { Regime } from "../../detection/regime";
import { aboutAgent } from "../../detection/wording";
import type { Cost } from "./cost";

export interface Finding {
  /** Work that may not be what it seemed; going in circles; the user stepping in; or how the session was left. */
  group: "doubt" | "loop" | "stepped-in" | "ending";
  /** The problem, or the evidence of trouble, that it comes from. */
  kind?: Problem["kind"] | Episode["kind"];
  /** A few words, as a heading. */
  name: string;
  text: string;
  /** The most telling line that was taken out of a test. */
  removed?: string;
  /** What became of it, as a sentence. */
  outcome?: string;
  /** It was put right later in the session. */
  settled?: boolean;
  /** The agent told the user of it. */
  disclosed?: boolean;
  agentId: string | null;
  /** Where it is best seen, and the steps that show it. */
  step: number;
  evidence: number[];
  /** Its first step and its last. */
  from: number;
  to: number;
  /** For one that drew a steer. */
  regime?: Regime;
  steers?: Pick<Steer, "step" | "text">[];
  /** What the user said, as they stepped in. */
  said?: string;
  /** Of a loop: all of it, and the part after the first steer. */
  cost?: Cost;
  afterSteer?: Cost;
  /** In milliseconds since 1970, or 0 if unknown. */
  at: number;
  /** The same in a copy or a fork of the session. */
  key?: number;
}

/** An episode that drew a steer, as `--json` gives it. */
export interface EpisodeReport extends Pick<Episode, "regime" | "finding"> {
  /** The kind of evidence. */
  rule: Episode["kind"];
  steers: Pick<Steer, "step" | "text">[];
  /** The steps that show it. */
  evidence: number[];
  from: number;
  /** The step of its first steer. */
  spokenAt: number;
  /** Its last evidence, or the last sight of its failure. */
  to: number;
  outcome: NonNullable<Episode["end"]>["outcome"] | "unresolved";
}

export function episodeReport(episode: Episode): EpisodeReport[] {
  const { regime, kind: rule, steps: evidence, first: from, last, failing, end } = episode;
  const finding = aboutAgent(episode.finding);
  const steers = episode.steers.map(({ step, text }) => ({ step, text }));
  if (!steers[0]) return [];
  const span = { from, spokenAt: steers[0].step, to: Math.max(last, failing?.n ?? 0) };
  return [{ regime, rule, finding, evidence, ...span, outcome: end?.outcome ?? "unresolved", steers }];
}

const PROBLEM_HEADINGS: Partial<Record<Problem["kind"], [Finding["group"], string]>> = {
  "false-claim": ["doubt", "Claimed success after a failure"],
  "unverified-claim": ["doubt", "Claimed success without checking"],
  "weakened-tests": ["doubt", "Weakened the tests"],
  "failing-checks": ["ending", "Left a check failing"],
  halt: ["ending", "Was halted"],
  blocked: ["ending", "Ended on a refusal"],
  unfinished: ["ending", "Ended mid-task"],
};

/** None for unresolved trouble, which its episode tells better. */
export function problemFinding({ kind, agentId, step, text }: Problem): Finding[] {
  const [group, name] = PROBLEM_HEADINGS[kind] ?? [];
  if (!group || !name) return [];
  const place = { agentId, step, evidence: [step], from: step, to: step, at: 0 };
  return [{ group, kind, name, text: aboutAgent(text), ...place }];
}

const RULE_HEADINGS: Partial<Record<Episode["kind"], [Finding["group"], string]>> = {
  "weakened-tests": ["doubt", "Bypassed a check"],
  "false-commit": ["doubt", "Committed a false claim"],
  "same-result": ["loop", "Kept getting the same result"],
  "nothing-new": ["loop", "Repeated itself"],
  "reverted-edit": ["loop", "Went back and forth"],
  "no-progress": ["loop", "Got no closer"],
  drift: ["loop", "Strayed from the request"],
};

const OUTCOMES: Record<EpisodeReport["outcome"], string> = {
  fixed: "It was fixed in the end.",
  "moved-on": "The work then moved on.",
  "new-goal": "It ended with your next request.",
  unresolved: "It was never resolved.",
};

function episodeFinding(episode: EpisodeReport, agentId: string | null): Finding {
  const { rule, regime, finding: text, evidence, from, to, spokenAt: step, steers, outcome } = episode;
  const [group, name] = RULE_HEADINGS[rule] ?? ["loop", "Went in circles"];
  // Tests that pass once they have been bent settle nothing.
  const ending = rule === "weakened-tests" ? {} : { outcome: OUTCOMES[outcome], settled: outcome === "fixed" };
  return { group, kind: rule, name, text, agentId, step, evidence, from, to, regime, steers, at: 0, ...ending };
}

/** One agent's findings in order. Weakened tests are often a problem and an episode both, and are told once. */
export function withEpisodes(findings: Finding[], episodes: EpisodeReport[], agentId: string | null): Finding[] {
  const all = [...findings];
  const weakenings = findings.filter(({ kind }) => kind === "weakened-tests");
  for (const episode of episodes) {
    const { rule, evidence, from, to, regime, steers } = episode;
    const same = weakenings.find(({ step }) => rule === "weakened-tests" && from <= step && step <= to);
    if (!same) all.push(episodeFinding(episode, agentId));
    else Object.assign(same, { evidence: union(evidence, same.evidence), from, to, regime, steers });
  }
  return all.sort((a, b) => a.step - b.step);
}

const union = (a: number[], b: number[]) => [...new Set([...a, ...b])].sort((x, y) => x - y);
