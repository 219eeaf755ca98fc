import { existsSync } from "node:fs";
import { replayTranscript } from "../../monitor/replay";
import { count, oneLine } from "../../steps/text";
import { findTranscripts, transcriptsDir } from "../../steps/transcript-files";
import { loadSettings } from "../../store/settings";
import { inRegimeColour, paragraph } from "../../views/terminal";
import { modelOnDemand } from "../model";
import { printJson } from "../output";

export async function replay(paths: string[], { json }: { json?: boolean }): Promise<void> {
  const settings = loadSettings();
  const places = paths.length > 0 ? paths : [transcriptsDir(process.cwd())];
  const files = findTranscripts(paths.length > 0 ? paths : places.filter(existsSync));
  if (files.length === 0) console.error(`No transcripts in ${places.join(", ")}.`);
  const model = modelOnDemand();
  for (const path of files) {
    for (const { trajectory, steers } of await replayTranscript(path, { ...settings, model })) {
      const { sessionId, agentId, total: steps, regime } = trajectory;
      if (json) printJson({ sessionId, agentId, path, steps, regime, steers });
      else {
        console.log(
          `${oneLine(agentId ? `${sessionId}/${agentId}` : sessionId, 120)}  ${count(steps, "step")}  ${inRegimeColour(regime)}`,
        );
        for (const steer of steers) console.log(paragraph(steer.text, "  "));
      }
    }
  }
}
