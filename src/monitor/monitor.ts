// The one path that every step takes, whether it comes from a hook, a transcript or a library call.

import { assess } from "../detection/assess";
import type { Rule } from "../detection/evidence/rule";
import { RULES } from "../detection/evidence/rules";
import type { Trap } from "../detection/traps";
import { loadModel, modelInstalled } from "../embedding/model";
import type { Embed } from "../embedding/vector";
import type { AgentEvent, ToolCall } from "../events/events";
import type { Settings } from "../settings/settings";
import type { Step } from "../steps/step";
import { recordCalls, recordCompaction, recordPrompt, recordState, setGoal } from "./record";
import type { TrajectoryStore } from "./store";
import type { Trajectory } from "./trajectory";
import { attach, type Computed, compute, lookup, missingTexts } from "./vectors";
import { reachVerdict, type Verdict } from "./verdict";

export interface MonitorOptions extends Pick<Settings, "mode" | "capacity" | "window"> {
  /** Asked for only when a step has failed more than once. */
  traps?: () => Trap[];
  rules?: Rule[];
  /** Resolves to undefined if there is no model. By default, the installed one. */
  model?: () => Promise<Embed | undefined>;
  /** Told when the model fails, after which the verdict is reached without vectors. */
  onModelError?: (error: unknown) => void;
}

const MAX_EPISODES = 10;

const installedModel = async () => (modelInstalled() ? loadModel() : undefined);

export class Monitor {
  constructor(
    readonly store: TrajectoryStore,
    readonly options: MonitorOptions,
  ) {}

  async observe(event: AgentEvent): Promise<Verdict | undefined> {
    if (event.type === "batch") return this.calls(event.calls, event.at);
    if (event.type === "prompt")
      await this.store.update((trajectory) => recordPrompt(trajectory, event.text, event.at));
    if (event.type === "compaction") await this.store.update(recordCompaction);
    return undefined;
  }

  /** The tool calls of one model response. `prepare` runs first, under the same lock. */
  calls(calls: ToolCall[], at: number, prepare?: (trajectory: Trajectory) => void): Promise<Verdict> {
    return this.judge((trajectory) => {
      prepare?.(trajectory);
      return recordCalls(trajectory, calls, at);
    });
  }

  /** A state that the agent describes in its own words, with its goal if that has changed. */
  state(text: string, at: number, goal?: string): Promise<Verdict> {
    return this.judge((trajectory) => {
      if (goal) setGoal(trajectory, goal, at);
      return recordState(trajectory, text, at);
    });
  }

  /** Gives every buffered step its vector, if there is a model. Resolves to how many texts were embedded. */
  async embedPending(): Promise<number> {
    const texts = missingTexts(this.store.read());
    const computed: Computed = new Map();
    if (texts.length === 0 || !(await this.embed(texts, computed))) return 0;
    await this.store.update((trajectory) => attach(trajectory, computed));
    return computed.size;
  }

  private async judge(record: (trajectory: Trajectory) => Step[]): Promise<Verdict> {
    const computed: Computed = new Map();
    let wanted = new Set<string>();
    let numbers: number[] = [];
    const attempt = (trajectory: Trajectory, waitsForVectors: boolean) => {
      wanted = new Set();
      attach(trajectory, computed);
      const { rules = RULES, traps = () => [], window, mode, capacity } = this.options;
      const surroundings = {
        rules,
        traps,
        window,
        goal: trajectory.goal,
        vectors: lookup(trajectory, computed, wanted),
      };
      const steps = trajectory.steps.filter(({ n }) => n >= (numbers[0] ?? 0) && n <= (numbers.at(-1) ?? -1));
      const assessments = steps.map((step) => assess(trajectory.steps, step, surroundings));
      if (wanted.size > 0 && waitsForVectors) return undefined;
      const verdict = reachVerdict(trajectory, assessments, mode, rules);
      trajectory.steps.splice(0, trajectory.steps.length - capacity);
      trajectory.episodes.splice(0, trajectory.episodes.length - MAX_EPISODES);
      return verdict;
    };

    let verdict = await this.store.update((trajectory) => {
      numbers = record(trajectory).map(({ n }) => n);
      return attempt(trajectory, true);
    });
    while (!verdict) {
      const embedded = await this.embed(wanted, computed);
      verdict = await this.store.update((trajectory) => attempt(trajectory, embedded));
    }
    return verdict;
  }

  private async embed(texts: Iterable<string>, computed: Computed): Promise<boolean> {
    const { model = installedModel, onModelError } = this.options;
    try {
      const embed = await model();
      if (embed) await compute(texts, embed, computed);
      return embed !== undefined;
    } catch (error) {
      onModelError?.(error);
      return false;
    }
  }
}
