// Times `statusline` and `doctor` as installed, with a full buffer, in a store of 1 session and of 5,000.
// Needs what `npm test` sets up.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { ROOT } from "../scripts/checkout.mjs";
import { CLIENT } from "../scripts/test-client.mjs";

const home = mkdtempSync(join(tmpdir(), "attractor-bench-"));
const env = {
  HOME: home,
  CLAUDE_CONFIG_DIR: join(home, ".claude"),
  PATH: [dirname(CLIENT), process.env.PATH].join(delimiter),
  ATTRACTORFLOW_CACHE: join(ROOT, ".cache"),
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
};
const run = (program, args, input = {}) =>
  execFileSync(program, args, { env, cwd: home, input: JSON.stringify(input) });
const node = (script, args, input) => run(process.execPath, [join(ROOT, "dist", script), ...args], input);
const installed = (command) => run(join(home, ".attractorflow/plugin/bin/attractor"), [command], { session_id: "s" });

/** In turns, so that a busy moment slows all alike. */
function medians(rounds, jobs) {
  const times = Array.from({ length: rounds }, () =>
    jobs.map((job) => {
      const start = performance.now();
      job();
      return performance.now() - start;
    }),
  );
  return jobs.map((_, index) => times.map((round) => round[index]).sort((a, b) => a - b)[rounds >> 1]);
}

function report(sessions) {
  const [bare, line] = medians(101, [() => run(process.execPath, ["-e", "0"]), () => installed("statusline")]);
  const [doctor] = medians(5, [() => installed("doctor")]);
  const figures = `node -e 0 ${bare.toFixed(1)} ms, statusline ${line.toFixed(1)} ms (${(line / bare).toFixed(2)}x)`;
  console.log(`${sessions} stored: ${figures}, doctor ${doctor.toFixed(0)} ms`);
}

try {
  node("cli.js", ["install"]);
  const tool_calls = Array.from({ length: 100 }, (_, n) => ({
    tool_use_id: `${n}`,
    tool_name: "Read",
    tool_input: { file_path: `src/module-${n}.ts` },
    tool_response: `export const value${n} = ${n};`,
  }));
  node("hooks-post-tool-batch.js", [], { session_id: "s", tool_calls });
  node("hooks-job-embed.js", ["s"]);
  report(1);
  const session = (id) => join(home, `.attractorflow/sessions/${id}.json`);
  for (let n = 1; n < 5000; n++) copyFileSync(session("s"), session(n));
  report(5000);
} finally {
  rmSync(home, { recursive: true, force: true });
}
