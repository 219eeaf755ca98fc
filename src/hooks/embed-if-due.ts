// Runs beside the agent at every step, so it loads next to nothing until enough steps wait for their vectors.
import { readText } from "../files/files";
import { trajectoryPath } from "../files/paths";
import type { Trajectory } from "../monitor/trajectory";
import { currentSessionId } from "../sessions/session-name";

/** Loading the model costs as much as embedding fifty steps. The first batch is smaller, so that λ comes early. */
const BATCH = { first: 6, later: 10 };

export function embedIfDue(clientSessionId: string, agentId: string | null): void {
  const sessionId = currentSessionId(clientSessionId) ?? clientSessionId;
  const { steps = [], total = 0 }: Partial<Trajectory> = JSON.parse(
    readText(trajectoryPath(sessionId, agentId)) ?? "{}",
  );
  const pending = steps.filter(({ vector }) => !vector).length;
  const isFull = pending === steps.length && total > pending;
  if (pending < (pending === steps.length ? BATCH.first : BATCH.later) && !isFull) return;
  void import("./embed").then(({ embed }) => embed(sessionId));
}
