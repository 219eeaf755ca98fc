import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { HOSTILE_PAYLOADS } from "../../test/support/hostile-payloads.mjs";
import { hookScript, node, report, scratch } from "./measure.mjs";
import { batch, calls, take } from "./work.mjs";

const HOOKS = [
  "user-prompt-submit",
  "post-tool-use-failure",
  "post-tool-batch",
  "post-tool-use",
  "stop",
  "session-end",
];

export default function faults() {
  const times = HOSTILE_PAYLOADS.flatMap(([name, make]) => {
    const [home, input] = [scratch(), make()];
    return HOOKS.map((hook) => ({ name, ms: node([hookScript(hook)], { home, input }).ms }));
  });
  const worst = times.reduce((a, b) => (b.ms > a.ms ? b : a));
  report(`Slowest hostile payload: ${worst.name}`, worst.ms, { limit: 2000 });

  // What a process leaves behind if it is killed just after taking the lock.
  const home = scratch();
  mkdirSync(join(home, ".attractorflow/sessions/bench.json.lock"), { recursive: true });
  report(
    "Wait on a killed writer's lock",
    node([hookScript("post-tool-batch")], { home, input: batch(home, take(calls(5), 1)) }).ms,
    { limit: 3000 },
  );
}
