// The problems of a session: what `status --check` and `replay --check` fail on.
import { openEpisode } from "../detection/episodes";
import { clears } from "../detection/failures";
import { agentProblems, type Problem, runProblems } from "../detection/problems/problems";
import type { Trajectory } from "./trajectory";

export interface Session {
  main: Trajectory;
  subagents: Trajectory[];
}

/** `isGone`: the client that ran it is no longer running. */
export function problemsOf({ main, subagents }: Session, isGone = false): Problem[] {
  const open = subagents.filter((subagent) => !isSuperseded(subagent, main));
  // What a subagent has not verified is its parent's to verify.
  const ofSubagents = open.flatMap(agentProblems).filter(({ kind }) => kind !== "unverified-claim");
  return [...agentProblems(main), ...runProblems(main, isGone), ...ofSubagents];
}

/** A subagent cannot resolve anything once it has ended, but its parent can: by fixing the failure, or moving on. */
function isSuperseded({ episodes, run, updatedAt }: Trajectory, main: Trajectory): boolean {
  if (Math.max(main.run.startedAt, main.goal?.at ?? 0) > updatedAt) return true;
  const failing = openEpisode(episodes)?.failing ?? run.checks.find(({ step }) => step === run.doubt?.step);
  if (!failing) return run.ending !== undefined && !run.halted && main.run.ending?.cause === "final";
  return [...main.steps, ...main.run.checks].some((later) => later.at >= updatedAt && clears(later, failing));
}
