// Times `replay --all` and `memory ingest --all` on a history of real transcripts, beside ccusage, which only adds up their tokens.
// usage: node bench/speed/history.mjs CCUSAGE FOLDER[:COPIES]...
import { randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { CLI, cleanUp, interleave, median, node, report, scratch } from "./measure.mjs";

const ROUNDS = 3;
const UUID = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;

/** A copy has ids and times of its own, so that neither program skips it as a repeat. Returns the bytes written. */
function layOut(folder, copy, target) {
  const ids = new Map();
  const renamed = (text) => text.replace(UUID, (id) => ids.get(id) ?? ids.set(id, randomUUID()).get(id));
  const shifted = (time) => new Date(Date.parse(time) - copy * 3_600_000).toISOString();
  let bytes = 0;
  for (const name of globSync("**/*.jsonl", { cwd: folder, dot: true })) {
    const text = renamed(readFileSync(join(folder, name), "utf8"))
      .replace(/"(msg|req|toolu)_/g, `"$1_${copy}x`)
      .replace(/(?<="timestamp":")[\d-]{10}T[\d:.]+Z/g, shifted)
      .replace(/(?<="session_?[iI]d":")(?![0-9a-f]{8}-)/g, `${copy}x`);
    const path = join(target, renamed(name));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    bytes += Buffer.byteLength(text);
  }
  return bytes;
}

const [ccusage, ...sources] = process.argv.slice(2);
if (sources.length === 0) throw new Error("usage: history.mjs path/to/ccusage/dist/index.js FOLDER[:COPIES]...");
try {
  const home = scratch();
  let bytes = 0;
  for (const [i, source] of sources.entries()) {
    const [, folder, copies = 1] = /^(.*?)(?::(\d+))?$/.exec(source);
    for (let copy = 0; copy < copies; copy++)
      bytes += layOut(folder, copy, join(home, ".claude/projects", `${i}-${copy}`));
  }
  // A new store each time, or an ingest would find all counted already.
  const timed = (args) => () => node(args, { home, usage: true, env: { ATTRACTORFLOW_HOME: scratch() } });
  const commands = [
    ["replay --all --json", 0.75],
    ["replay --all", 0.75],
    ["replay --all --html report.html", 2],
    ["memory ingest --all", 2],
  ];
  const [theirs, ...ours] = interleave(ROUNDS, [
    timed([resolve(ccusage), "session", "--offline", "--json"]),
    ...commands.map(([command]) => timed([CLI, ...command.split(" ")])),
  ]);
  const lines = ours[0][0].stdout.trim().split("\n");
  const steps = lines.reduce((sum, line) => sum + JSON.parse(line).steps, 0);
  console.log(`${Math.round(bytes / 1e6)} MB, ${lines.length} agents, ${steps} steps; the median of ${ROUNDS} runs`);
  const middle = (runs, figure) => median(runs.map((run) => run[figure]));
  for (const [i, [command, limit]] of commands.entries()) {
    report(command, middle(ours[i], "ms"), { baseline: middle(theirs, "ms"), of: "ccusage", limit });
    report("  CPU time", middle(ours[i], "cpu"), { baseline: middle(theirs, "cpu"), of: "ccusage" });
    report("  peak memory", middle(ours[i], "mb"), { unit: "MB", limit: 500 });
  }
} finally {
  cleanUp();
}
