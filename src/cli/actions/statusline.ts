import { fstatSync, readFileSync, writeSync } from "node:fs";
import { chooseSessionId } from "../../sessions/sessions";
import { type BarInput, statusLine } from "../../setup/statusline";

export function statusline(): void {
  // Not process.stdout, whose streams are slow to load.
  writeSync(1, `${statusLine(fromClient() ?? byHand())}\n`);
}

function fromClient(): BarInput | undefined {
  try {
    if (fstatSync(0).isCharacterDevice()) return undefined;
    const input = JSON.parse(readFileSync(0, "utf8").trim());
    if (typeof input.session_id !== "string") return undefined;
    return {
      sessionId: input.session_id,
      project: String(input.workspace?.project_dir ?? process.cwd()),
      transcript: input.prompt_id ? input.transcript_path : undefined,
    };
  } catch {
    return undefined;
  }
}

function byHand(): BarInput {
  const input = { project: process.cwd() };
  try {
    return { ...input, sessionId: chooseSessionId() };
  } catch {
    // The line itself names what is wrong with the store.
    return input;
  }
}
