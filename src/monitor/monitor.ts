// The one path that every event takes, whether it comes from a hook, a saved session or a library call.
import type { Assessment } from "../detection/assess";
import { loadModel, modelInstalled } from "../embedding/model";
import type { Embed } from "../embedding/vector";
import type { Batch, State } from "../events/events";
import { outputSample } from "../steps/read-call";
import { assessStep, judge } from "./judge";
import { isRepeat, MAX_BATCH, recordCalls, recordState, startRun } from "./record";
import type { TrajectoryStore } from "./store";
import type { RecordedStep, Trajectory } from "./trajectory";
import { handleTurnEvent, subagentEnd } from "./turns";
import { attach, type Computed, compute, lookup, missingTexts } from "./vectors";
import { type MonitorEvent, type Options, silence, type Verdict } from "./verdict";

export interface MonitorOptions extends Options {
  /** Resolves to undefined if there is no model. By default, the installed one. */
  model?: () => Promise<Embed | undefined>;
  /** Told when the model fails, after which the verdict is reached without vectors. */
  onModelError?: (error: unknown) => void;
}

const installedModel = async () => (modelInstalled() ? loadModel() : undefined);

export class Monitor {
  /** A subagent's monitor tells `parent` how it ended. */
  constructor(
    readonly store: TrajectoryStore,
    readonly options: MonitorOptions,
    private readonly parent?: Monitor,
  ) {}

  async observe(event: MonitorEvent): Promise<Verdict> {
    if (event.type === "reply") return silence();
    const verdict =
      event.type === "batch" || event.type === "state"
        ? await this.takeSteps(event)
        : await this.store.update((trajectory) => handleTurnEvent(this.inRun(trajectory, event), event, this.options));
    if (verdict.ended) await this.parent?.observe(verdict.ended);
    return verdict;
  }

  /** Gives every buffered step its vector, if there is a model. Resolves to how many texts were embedded. */
  async embedPending(): Promise<number> {
    const texts = missingTexts(this.store.read());
    const computed: Computed = new Map();
    if (texts.length === 0 || !(await this.embed(texts, computed))) return 0;
    const { latestFork } = await import("./fork");
    await this.store.update((trajectory) => attach(trajectory, computed));
    const fork = latestFork(this.store.read());
    if (fork || this.store.read().fork) await this.store.update((trajectory) => Object.assign(trajectory, { fork }));
    return computed.size;
  }

  /** Begins a new run if the event belongs to one. */
  private inRun(trajectory: Trajectory, event: MonitorEvent): Trajectory {
    const { client } = this.options;
    const isOther = client !== undefined && trajectory.run.id !== undefined && trajectory.run.id !== client.runId;
    if (event.type === "start" ? !event.resumed : isOther) startRun(trajectory, event.at);
    if (client) Object.assign(trajectory.run, { id: client.runId, pid: client.pid });
    return trajectory;
  }

  /** Vectors are computed outside the lock, so steps whose evidence needs some are stored first and judged after. */
  private async takeSteps(event: Batch | State): Promise<Verdict> {
    const computed: Computed = new Map();
    const calls = event.type === "batch" ? event.calls.slice(-MAX_BATCH) : [];
    let numbers: number[] = [];

    const attempt = (trajectory: Trajectory, canEmbed: boolean): Verdict | string[] => {
      attach(trajectory, computed);
      const vectors = lookup(trajectory, computed);
      const assessed = numbers.flatMap((n, i): [RecordedStep, Assessment][] => {
        const step = trajectory.steps.findLast((each) => each.n === n);
        const printed = () => (calls[i] ? outputSample(calls[i]) : "");
        return step ? [[step, assessStep(trajectory, step, { vectors, printed }, this.options)]] : [];
      });
      const needs = assessed.flatMap(([, { needs }]) => needs);
      if (needs.length > 0 && canEmbed) return needs;
      const verdict = judge(trajectory, assessed, this.options);
      // A subagent that is halted has no final message.
      return verdict.halt && trajectory.agentId !== null
        ? { ...verdict, ended: subagentEnd(trajectory, event.at) }
        : verdict;
    };

    let result = await this.store.update((trajectory) => {
      if (event.type === "batch" && isRepeat(trajectory, event)) return silence();
      this.inRun(trajectory, event);
      numbers = (event.type === "batch" ? recordCalls(trajectory, event) : recordState(trajectory, event)).map(
        ({ n }) => n,
      );
      return attempt(trajectory, true);
    });
    while (Array.isArray(result)) {
      const embedded = await this.embed(result, computed);
      result = await this.store.update((trajectory) => attempt(trajectory, embedded));
    }
    return result;
  }

  private async embed(texts: string[], computed: Computed): Promise<boolean> {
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
