// Makes a session's digest from its events, as they pass.
import type { AgentEvent } from "../../events/events";
import { baseName, resolvePath } from "../../steps/paths";
import type { Step } from "../../steps/step";
import { hash } from "../../text/text";
import { checkRunsIn } from "./check-runs";
import type { SessionDigest } from "./digest";
import { FIX_STEPS } from "./lint-fixes";
import { mistakesIn } from "./mistakes";
import { requestsIn, type Utterance } from "./requests";
import { Work } from "./work";

export interface DigestedSession extends Pick<SessionDigest, "sessionId" | "project"> {
  /** The top of the work tree that it ran in. Paths are kept from there, so that all work trees share them. */
  workTree: string | null;
}

export class Digester {
  private readonly work = new Map<string | null, Work[]>();
  private readonly utterances: Utterance[] = [];
  private readonly editedNames = new Set<string>();
  private at = 0;
  private said = 0;

  /** `steps` are those of a batch's calls, in their order. The events of subagents may come at any time. */
  add(event: AgentEvent, steps: Step[] = []): void {
    this.at = Math.max(this.at, event.at);
    if (event.type === "prompt" && event.agentId === null && event.text) {
      this.hear(event.text, this.utterances.length === 0 ? "opening" : "follow-up", event.at);
    }
    if (event.type !== "batch") return;
    const work = this.work.get(event.agentId) ?? [];
    this.work.set(event.agentId, work);
    // Of a very large batch, only the last calls are read.
    const calls = event.calls.slice(event.calls.length - steps.length);
    for (const [i, step] of steps.entries()) {
      const call = calls[i];
      if (!call) continue;
      if (call.reason) this.hear(call.reason, "refusal", event.at);
      for (const { path } of step.edits ?? []) this.addEditedFile(path);
      const followsLint = work.slice(-FIX_STEPS).some(({ findings }) => findings);
      work.push(new Work(step, call, followsLint));
    }
  }

  /** For an edit that is not given as a step. */
  addEditedFile(path: string): void {
    this.editedNames.add(baseName(path));
  }

  digest({ sessionId, project, workTree }: DigestedSession, title = ""): SessionDigest {
    const agents = [...this.work.values()];
    const top = workTree === null ? undefined : resolvePath("", workTree);
    return {
      sessionId,
      project,
      at: this.at,
      worked: agents.length > 0,
      mistakes: agents.flatMap((work) => mistakesIn(work, top)),
      checks: agents.flatMap((work) => checkRunsIn(work, top)),
      requests: requestsIn(this.utterances, [title, ...this.editedNames]),
    };
  }

  /** A copy or a fork has the same words at the same time, after the same first words. */
  private hear(text: string, kind: Utterance["kind"], at: number): void {
    this.said ||= hash(text);
    this.utterances.push({ text, kind, key: `${this.said} ${at}` });
  }
}
