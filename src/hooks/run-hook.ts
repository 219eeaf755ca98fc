// What every blocking hook does: read the payload, print at most one JSON object, and exit 0 whatever happens.
import { writeSync } from "node:fs";
import type { HookReply, Hooks } from "../clients/client";
import { logError } from "../files/log";
import { readStdin } from "../files/stdin";
import { currentSessionId } from "../sessions/session-name";
import { loadSettings, settingsNotice } from "../settings/settings";
import { respond } from "./respond";

export async function runHook(hooks: Hooks): Promise<void> {
  let source = "hook";
  const log = (error: unknown) => logError(source, error);
  process.on("uncaughtException", log);
  try {
    const call = hooks.read(readStdin(), Date.now());
    source = call.name;
    const settings = loadSettings(
      { sessionId: currentSessionId(call.sessionId), project: call.project ?? undefined },
      log,
    );
    let reply: HookReply = {};
    if (settings.unreadable) reply = { notice: call.showsNotices ? settingsNotice(settings) : undefined };
    else if (settings.mode !== "off" && call.events.length > 0) reply = await respond(call, settings, hooks);
    // Not process.stdout, whose streams take longer to load than the rest of a hook takes to run.
    if (reply.context || reply.notice || reply.halt) writeSync(1, hooks.reply(call, reply));
  } catch (error) {
    log(error);
  }
  // Spares the agent the wait while Node takes itself apart. A native module, which the model has, may not survive that.
  if (!Object.keys(require.cache).some((path) => path.endsWith(".node"))) process.nextTick(process.exit);
}
