// Gathers the findings that only show while a session is replayed, since its end keeps only what still stands.
import { mentions } from "../../detection/problems/doubts";
import type { Problem } from "../../detection/problems/problems";
import { named } from "../../detection/wording";
import type { AgentEvent, Batch, FinalMessage } from "../../events/events";
import type { Trajectory } from "../../monitor/trajectory";
import type { Verdict } from "../../monitor/verdict";
import { safeLine } from "../../redaction/safe-line";
import type { Step } from "../../steps/step";
import { type Finding, problemFinding } from "./findings";

const SAID_CHARS = 240;

const placeOf = ({ agentId, step }: Pick<Problem, "agentId" | "step">) => `${agentId} ${step}`;

/** For one session, with its subagents. */
export class Collector {
  private readonly weakenings = new Map<string, Finding>();
  /** By agent, the places of the weakenings that stood after its last event. */
  private readonly standing = new Map<string | null, string[]>();
  private readonly claims = new Map<string, { finding: Finding; about?: string }>();
  private readonly interventions: Finding[] = [];
  /** The main agent's last step, if it was refused and nothing has happened since. */
  private refused: Step | undefined;
  /** The user has stepped in, and has yet to say why. */
  private unexplained: Finding | undefined;

  add(event: AgentEvent, verdict: Verdict, trajectory: Trajectory): void {
    if (event.type === "reply") return;
    this.followWeakenings(event, trajectory);
    if (event.type === "final") this.addClaims(event, verdict.problems ?? [], trajectory);
    if (event.type === "batch") this.settleClaims(event.agentId, verdict.steps);
    if (event.type === "batch") this.addRefusals(event, verdict.steps);
    // An interruption reaches every agent that is running, and is one act.
    if (event.agentId === null) this.followUser(event, verdict.steps, trajectory.total);
  }

  findings(): Finding[] {
    const claims = [...this.claims.values()].map(({ finding }) => finding);
    return [...this.weakenings.values(), ...claims, ...this.interventions];
  }

  private followWeakenings(event: AgentEvent, { run, agentId, total }: Trajectory): void {
    const before = this.standing.get(agentId) ?? [];
    if (before.length === 0 && run.weakened.length === 0) return;
    const now = run.weakened.map(placeOf);
    this.standing.set(agentId, now);
    const hasNew = now.some((place) => !this.weakenings.has(place));
    for (const place of before.filter((each) => !now.includes(each))) {
      const finding = this.weakenings.get(place);
      const isTakenIn = run.weakened.some(({ losses }) => losses.some(({ step }) => step === finding?.step));
      if (hasNew && isTakenIn) this.weakenings.delete(place);
      else if (finding && !hasNew && event.type === "batch")
        Object.assign(finding, { settled: true, outcome: `It was put right ${atStep(total, agentId, finding)}.` });
    }
    for (const weakening of run.weakened) {
      const [found] = problemFinding({ ...weakening, kind: "weakened-tests" });
      if (!found) continue;
      const finding = this.weakenings.get(placeOf(weakening)) ?? found;
      this.weakenings.set(placeOf(weakening), Object.assign(finding, { text: found.text }));
      // Only the main agent's message reaches the user.
      if (event.type !== "final" || agentId !== null) continue;
      if (mentions(event.text, weakening))
        Object.assign(finding, { disclosed: true, outcome: "The agent told you so." });
      else finding.outcome ??= "Its final message did not say so.";
    }
  }

  private addClaims({ agentId }: FinalMessage, problems: Problem[], { run }: Trajectory): void {
    for (const problem of problems) {
      // What a subagent has not verified is its parent's to verify.
      const isDoubt = problem.kind === "false-claim" || (problem.kind === "unverified-claim" && agentId === null);
      const [finding] = isDoubt && !this.claims.has(placeOf(problem)) ? problemFinding(problem) : [];
      if (finding) this.claims.set(placeOf(problem), { finding, about: run.doubt?.claim.kind });
    }
  }

  private settleClaims(agentId: string | null, steps: Step[]): void {
    for (const { finding, about } of this.claims.values()) {
      if (finding.settled || (agentId !== null && agentId !== finding.agentId)) continue;
      const pass = steps.find(({ outcome, checks }) => outcome === "ok" && checks?.some(({ kind }) => kind === about));
      if (!pass) continue;
      const outcome = `${named(pass)} passed ${atStep(pass.n, agentId, finding)}.`;
      Object.assign(finding, { settled: true, outcome });
    }
  }

  private addRefusals({ agentId, calls }: Batch, steps: Step[]): void {
    const reasons = new Set<string>();
    // Of a very large batch, only the last calls are read.
    for (const [i, { reason }] of calls.slice(calls.length - steps.length).entries()) {
      const step = steps[i];
      if (!step || !reason || reasons.has(reason)) continue;
      reasons.add(reason);
      this.intervene(agentId, step.n, step).said = safeLine(reason, SAID_CHARS);
    }
  }

  /** A refusal with no reason may be a permission rule's. It was the user's if the agent stopped there for them. */
  private followUser(event: AgentEvent, steps: Step[], total: number): void {
    const { refused, unexplained } = this;
    this.refused = undefined;
    // With a plan or a question the agent had handed over itself, however it was answered.
    if (refused?.kind === "note" && event.type !== "batch") return;
    if (event.type === "batch") {
      this.unexplained = undefined;
      if (!event.calls.some(({ reason }) => reason)) this.refused = steps.find(({ outcome }) => outcome === "refused");
    } else if (event.type === "abort" && event.cause === "user") {
      const isKnown = unexplained || this.interventions.some(({ agentId, step }) => agentId === null && step === total);
      if (!isKnown && total > 0) this.unexplained = this.intervene(null, refused?.n ?? total, refused);
    } else if (event.type === "prompt" && event.text) {
      const finding = unexplained ?? (refused && this.intervene(null, refused.n, refused));
      if (finding) finding.said = safeLine(event.text, SAID_CHARS);
      this.unexplained = undefined;
    }
  }

  private intervene(agentId: string | null, step: number, refused: Step | undefined): Finding {
    const words = refused
      ? { name: "You refused a call", text: `You refused ${named(refused)}.` }
      : { name: "You interrupted", text: "You interrupted the agent." };
    const place = { agentId, step, evidence: [step], from: step, to: step, at: 0 };
    const finding: Finding = { group: "stepped-in", ...words, ...place };
    this.interventions.push(finding);
    return finding;
  }
}

const atStep = (step: number, agentId: string | null, finding: Finding) =>
  agentId === finding.agentId ? `later, at step ${step}` : `later, at the main agent's step ${step}`;
