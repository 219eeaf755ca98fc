// Runs processes in a scratch home, and reports figures against their targets.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "../support/source.mjs";

const base = mkdtempSync(join(tmpdir(), "attractor-bench-"));
export const scratch = () => mkdtempSync(join(base, "x"));
export function cleanUp() {
  // Background jobs may still be writing.
  pause(1000);
  rmSync(base, { recursive: true, force: true });
}

export const pause = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

export const CLI = join(ROOT, "dist/cli.js");
export const HOOK = join(ROOT, "dist/hooks-claude-code.js");

/** A clean environment, so without NODE_EXTRA_CA_CERTS, which adds to every start of Node. */
export const envOf = (home) => ({
  PATH: process.env.PATH,
  HOME: home,
  ATTRACTORFLOW_CACHE: process.env.ATTRACTORFLOW_CACHE,
});

/** The CPU time of the children that have ended, in ms. Linux counts it in hundredths of a second, so take a mean. */
function childrenCpu() {
  if (process.platform !== "linux") return Number.NaN;
  const [user, system] = readFileSync("/proc/self/stat", "utf8").split(") ").at(-1).split(" ").slice(13);
  return (Number(user) + Number(system)) * 10;
}

/** Runs a program to its end. Returns its wall and CPU time in ms, and what it printed. */
export function timed(command, args, { home, cwd = home, input = "", env, pipes = 3 }) {
  const options = { cwd, input, env: { ...envOf(home), ...env }, stdio: Array(pipes).fill("pipe"), maxBuffer: 2 ** 30 };
  const [cpuBefore, start] = [childrenCpu(), performance.now()];
  const { status, stdout, stderr, output } = spawnSync(command, args, options);
  const ms = performance.now() - start;
  if (status !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${status}: ${stderr}`);
  return { ms, cpu: childrenCpu() - cpuBefore, stdout: String(stdout), output };
}

/** With `usage`, the CPU time is exact, and there is also the peak memory in MB. */
export function node(args, { usage, ...options }) {
  if (!usage) return timed(process.execPath, args, options);
  const run = timed(process.execPath, ["-r", join(ROOT, "bench/speed/usage.cjs"), ...args], { ...options, pipes: 4 });
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(run.output[3]);
  return { ...run, cpu: (userCPUTime + systemCPUTime) / 1000, mb: maxRSS / 1024 };
}

export const bare = (home) => node(["-e", "0"], { home }).ms;

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs each task in turn, `rounds` times, so that a busy moment slows all alike. Returns each one's results. */
export function interleave(rounds, tasks) {
  const results = tasks.map(() => []);
  for (let round = 0; round < rounds; round++) for (const [i, task] of tasks.entries()) results[i].push(task(round));
  return results;
}

export const misses = [];
const figure = (value) => (value >= 100 ? value.toFixed(0) : value.toPrecision(3));

/** One row. `limit` applies to the ratio to the baseline, or to the value itself if there is none. */
export function report(what, value, { unit = "ms", baseline, of = "node -e 0", limit } = {}) {
  const judged = baseline ? value / baseline : value;
  const ratio = baseline ? `${judged.toFixed(2)}x ${of} (${figure(baseline)} ${unit})` : "";
  const target = limit ? `${judged <= limit ? "within" : "OVER"} ${limit}${baseline ? "x" : ` ${unit}`}` : "";
  if (judged > limit) misses.push(what);
  console.log(`  ${what.padEnd(52)}${`${figure(value)} ${unit}`.padStart(10)}  ${ratio.padEnd(46)}${target}`.trimEnd());
}

/** The median of a task that starts Node, beside that of starting Node alone. */
export function reportBesideNode(what, task, { home, limit, rounds = 25 }) {
  const [own, baseline] = interleave(rounds, [task, () => bare(home)]).map(median);
  report(what, own, { baseline, limit });
}
