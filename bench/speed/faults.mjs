import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { HOSTILE_PAYLOADS } from "../../test/support/hostile-payloads.mjs";
import { HOOK, node, report, scratch } from "./measure.mjs";
import { calls, claudeCalls, payload, take } from "./work.mjs";

const EVENTS = ["UserPromptSubmit", "PostToolUseFailure", "PostToolBatch", "Stop", "SessionEnd"];

export default function faults() {
  const times = HOSTILE_PAYLOADS.flatMap(([name, make]) => {
    const [home, input] = [scratch(), make()];
    return EVENTS.map((event) => {
      const named = String(input).replace('{"session_id"', `{"hook_event_name":"${event}","session_id"`);
      return { name, ms: node([HOOK], { home, input: named }).ms };
    });
  });
  const worst = times.reduce((a, b) => (b.ms > a.ms ? b : a));
  report(`Slowest hostile payload: ${worst.name}`, worst.ms, { limit: 2000 });

  // What a process leaves behind if it is killed just after taking the lock.
  const home = scratch();
  mkdirSync(join(home, ".attractorflow/sessions/bench.json.lock"), { recursive: true });
  const input = payload(home, { hook_event_name: "PostToolBatch", tool_calls: claudeCalls(take(calls(5), 1)) });
  report("Wait on a killed writer's lock", node([HOOK], { home, input }).ms, { limit: 3000 });
}
