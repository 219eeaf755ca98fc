import { recordPrompt } from "../monitor/record";
import { claimSessionId } from "../sessions/session-name";
import { trajectoryFile } from "../sessions/trajectory-file";
import { humanText } from "../steps/prompts";
import type { Hook } from "./run-hook";

export const userPromptSubmit: Hook = async ({ payload, settings, project, now }) => {
  if (!settings.persist || payload.prompt === undefined) return;
  const text = humanText(payload.prompt);
  const sessionId = await claimSessionId(payload.session_id, project);
  const reports = await trajectoryFile({ sessionId, agentId: null, project }).update((trajectory) => {
    if (text !== undefined) recordPrompt(trajectory, text, now);
    // The end of a background subagent arrives as a prompt, so its report goes with it.
    return trajectory.inbox.splice(0);
  });
  return { context: reports.join("\n") };
};
