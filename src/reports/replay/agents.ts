// Replays transcripts one at a time, and keeps of each agent only what a report needs.
import type { SessionFiles } from "../../clients/saved";
import type { Episode, Steer } from "../../detection/episodes";
import { isSlashCommand } from "../../detection/goal";
import type { Problem } from "../../detection/problems/problems";
import type { Regime } from "../../detection/regime";
import { aboutAgent } from "../../detection/wording";
import type { AgentEvent, Batch, Reply } from "../../events/events";
import type { RecordedStep, Trajectory } from "../../monitor/trajectory";
import { safeLine } from "../../redaction/safe-line";
import { type ReplayOptions, replaySession } from "../../sessions/replay";
import { hash } from "../../text/text";
import { type Cost, Ledger, NO_COST } from "./cost";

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
  /** Of what came after `spokenAt`, up to `to`. */
  cost: Cost;
  /** Another file has shown it already, as a forked session repeats its origin. */
  repeated: boolean;
}

export interface AgentReport extends Pick<Trajectory, "sessionId" | "agentId" | "project" | "regime" | "startedAt"> {
  /** The transcript; null for a stored trajectory. */
  path: string | null;
  /** Its first prompt. */
  title: string | null;
  steps: number;
  /** After each step. */
  regimes: Regime[];
  steers: Steer[];
  /** Those that drew a steer. */
  episodes: EpisodeReport[];
  problems: Problem[];
  cost: Cost;
}

export const TITLE_CHARS = 200;

export function episodeReport(episode: Episode): EpisodeReport[] {
  const { regime, kind: rule, steps: evidence, first: from, last, failing, end } = episode;
  const finding = aboutAgent(episode.finding);
  const steers = episode.steers.map(({ step, text }) => ({ step, text }));
  if (!steers[0]) return [];
  const span = { from, spokenAt: steers[0].step, to: Math.max(last, failing?.n ?? 0) };
  const outcome = end?.outcome ?? "unresolved";
  return [{ regime, rule, finding, evidence, ...span, outcome, steers, cost: NO_COST, repeated: false }];
}

export function identityOf({ sessionId, agentId, project, regime, startedAt, total }: Trajectory) {
  const safe = (text: string | null) => text && safeLine(text, 300, true);
  return {
    sessionId: safe(sessionId) ?? "",
    agentId: safe(agentId),
    project: safe(project),
    steps: total,
    regime,
    startedAt,
  };
}

interface Tally {
  ledger: Ledger;
  title: string;
  regimes: Regime[];
  /** By step number. */
  times: number[];
  /** Held until the next event shows whether it made calls, whose ids tell best if it is a copy. */
  reply?: Reply;
}

const newTally = (): Tally => ({ ledger: new Ledger(), title: "", regimes: [], times: [0] });

/** What a copy of the event in another file shares with it. */
const keyOf = (event: Batch | Reply): string =>
  `${event.at} ${event.type === "batch" ? event.calls[0]?.id : hash(JSON.stringify([event.tokens, event.text]))}`;

export class Reporter {
  skippedLines = 0;
  /** Hashes of 53 bits, because a gigabyte of transcripts has millions of events. */
  private readonly seen = new Set<number>();

  /** Nothing before `since` is counted, though it is read as evidence. */
  constructor(
    private readonly options: ReplayOptions,
    private readonly since = 0,
  ) {}

  async read(files: SessionFiles): Promise<AgentReport[]> {
    const tallies = new Map<string | null, ReturnType<typeof newTally>>();
    let unreadable = 0;
    const replayed = await replaySession(files, {
      ...this.options,
      onUnreadable: () => unreadable++,
      onEvent: (event, verdict) => {
        const tally = tallies.get(event.agentId) ?? newTally();
        tallies.set(event.agentId, tally);
        if (event.type !== "final") this.add(tally, event, verdict.steps);
      },
    });
    this.skippedLines += unreadable;
    for (const { ledger, reply } of tallies.values()) if (reply) ledger.add(reply, [], this.counts(reply));

    return replayed.agents.flatMap(({ path, trajectory, episodes, problems }) => {
      const steers = episodes.flatMap((episode) => episode.steers);
      if (!this.inPeriod(trajectory.updatedAt)) return [];
      const { ledger, title, regimes, times } = tallies.get(trajectory.agentId) ?? newTally();
      const callAt = new Map(steers.map(({ step, toolUseId }) => [step, toolUseId]));
      const priced = episodes
        .flatMap(episodeReport)
        .filter(({ to }) => this.inPeriod(times[to] ?? 0))
        .map((episode) => ({
          ...episode,
          cost: ledger.between(episode.spokenAt, episode.to),
          repeated: !this.isNew(`episode ${times[episode.spokenAt]} ${callAt.get(episode.spokenAt)}`),
        }));
      const found = { steers, episodes: priced, problems, cost: ledger.total, regimes };
      return [{ ...identityOf(trajectory), path, title: title || null, ...found }];
    });
  }

  private add(tally: Tally, event: AgentEvent, steps: RecordedStep[]): void {
    const { ledger, reply, title } = tally;
    const counted = event.type === "batch" && this.counts(event);
    if (reply) ledger.add(reply, [], event.type === "batch" ? counted : this.counts(reply));
    tally.reply = event.type === "reply" ? event : undefined;
    if (event.type !== "reply") ledger.add(event, steps, counted);
    for (const { regime = "UNKNOWN", at } of steps) {
      tally.regimes.push(regime);
      tally.times.push(at);
    }
    if (event.type === "prompt" && (!title || isSlashCommand(title))) tally.title = safeLine(event.text, TITLE_CHARS);
  }

  private counts = (event: Batch | Reply) => this.inPeriod(event.at) && this.isNew(keyOf(event));

  private inPeriod = (at: number) => at === 0 || at >= this.since;

  private isNew = (key: string) =>
    this.seen.size < this.seen.add(hash(key) * 2 ** 21 + (hash(`${key.length}${key}${key}`) >>> 11)).size;
}
