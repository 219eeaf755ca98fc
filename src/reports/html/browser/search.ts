// Finds sessions by words. Their steps are read only once something is searched for, so that the page opens quickly.
import { useEffect, useMemo, useState } from "preact/hooks";
import type { SessionReport } from "../../replay/overview";
import { day } from "../../wording";
import { loadDetails } from "./selection";

export interface StepMatch {
  agentId: string | null;
  step: number;
  text: string;
}

type Line = StepMatch & { lower: string };

const summaryOf = ({ id, title, request, project, startedAt, findings }: SessionReport) =>
  [id, title, request, project, day(startedAt), ...findings.flatMap(({ name, text, said }) => [name, text, said])]
    .join(" ")
    .toLowerCase();

async function linesOf({ agents }: SessionReport, position: number): Promise<Line[]> {
  const lines: Line[] = [];
  for (const [i, { steps }] of (await loadDetails(position)).entries()) {
    const agentId = agents[i]?.agentId ?? null;
    for (const { n, prompt, label, error } of steps)
      for (const text of [prompt, label, error])
        if (text) lines.push({ agentId, step: n, text, lower: text.toLowerCase() });
  }
  return lines;
}

/** The sessions that have every word, each with the step that has those which its summary lacks. */
export function useSearch(sessions: SessionReport[], query: string) {
  const summaries = useMemo(() => sessions.map(summaryOf), [sessions]);
  const [lines, setLines] = useState<Line[][]>();
  const needsLines = query !== "" && !lines;
  useEffect(() => {
    if (needsLines) Promise.all(sessions.map(linesOf)).then(setLines);
  }, [needsLines, sessions]);

  const matches = useMemo(() => {
    const words = query.toLowerCase().split(/\s+/);
    const found = new Map<SessionReport, StepMatch | undefined>();
    for (const [i, session] of sessions.entries()) {
      const missing = words.filter((word) => !summaries[i]?.includes(word));
      const line = missing[0]
        ? lines?.[i]?.find(({ lower }) => missing.every((word) => lower.includes(word)))
        : undefined;
      if (missing.length === 0 || line) found.set(session, line);
    }
    return found;
  }, [sessions, summaries, lines, query]);
  return { matches, isPartial: needsLines };
}
