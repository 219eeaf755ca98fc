// The commands that do much at once. None has a target; each stands beside the work that it cannot avoid.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CLI, envOf, node, report, scratch } from "./measure.mjs";
import { embeddingTime } from "./replay.mjs";
import { writeTranscript } from "./work.mjs";

const FILES = 50_000;

function timed(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

function checkpoints() {
  const [home, cwd] = [scratch(), scratch()];
  const git = (...args) => execFileSync("git", args, { cwd, env: envOf(home), maxBuffer: 2 ** 28 });
  const cli = (...args) => node([CLI, ...args, "--json"], { home, cwd });
  for (let i = 0; i < FILES; i++) {
    if (i < 1000) mkdirSync(join(cwd, `m${i}`));
    writeFileSync(join(cwd, `m${i % 1000}/f${i}.js`), `export const value = ${i};\n`.repeat(80));
  }
  git("init", "--quiet");
  const adding = timed(() => git("add", "--all"));
  const first = cli("checkpoint");
  report("First checkpoint of 50,000 files", first.ms, { baseline: adding, of: "git add" });
  for (let i = 0; i < 3; i++) writeFileSync(join(cwd, `m${i}/f${i}.js`), "changed\n");
  git("status", "--short");
  const baseline = timed(() => git("status", "--short"));
  report("A later one", cli("checkpoint").ms, { baseline, of: "git status" });
  report("Restoring three files", cli("restore", JSON.parse(first.stdout).id, "--yes").ms, {
    baseline,
    of: "git status",
  });
}

export default async function heavy() {
  const home = scratch();
  const cli = (...args) => node([CLI, ...args], { home }).ms;
  const perStep = await embeddingTime();
  for (const steps of [50, 2000]) {
    const path = join(home, `${steps}.jsonl`);
    writeTranscript(path, steps, { steps });
    report(`replay --html, ${steps} steps`, cli("replay", path, "--html", "page.html"), {
      baseline: steps * perStep,
      of: "embedding each step",
    });
  }
  const folder = scratch();
  for (let i = 0; i < 100; i++)
    writeTranscript(join(folder, `${i}.jsonl`), 100 + i, {
      steps: 100,
      prompt: `Task ${i}: add retries to the HTTP client`,
    });
  report("memory ingest, one session", cli("memory", "ingest", join(home, "50.jsonl")));
  report("memory ingest, 100 sessions", cli("memory", "ingest", folder), {
    baseline: cli("replay", folder, "--json"),
    of: "replaying them",
  });
  checkpoints();
}
