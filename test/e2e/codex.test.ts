// The real Codex, with our hooks installed and trusted as a user would do it.
import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { beforeEach, describe, expect, test } from "vitest";
import { codexMachine } from "../support/codex";
import { call, patch, script, shell, USAGE } from "../support/responses-api.mjs";
import { attractor, attractorJson } from "../support/run";
import { scratchDir } from "../support/scratch";
import { inHome, inStore, read, succeed, write } from "../support/setup";

const GOAL = "Make the sum test pass.";
const TEST = `const got = require("./sum")(2, 3);
console.log(got === 5 ? "1 passed" : "AssertionError: expected 5, got " + got + "\\n1 failed");
process.exitCode = got === 5 ? 0 : 1;`;

let machine = {};
let cwd = "";
beforeEach(async () => {
  machine = await codexMachine();
  cwd = scratchDir();
  write(join(cwd, "test.js"), TEST);
  write(join(cwd, "sum.js"), "// try 0\nmodule.exports = (a, b) => a - b;\n");
  await succeed(["install", "--client", "codex"], { env: machine.env });
  await machine.trustHooks();
});

const exec = (turns, options) => machine.exec(GOAL, turns, { cwd, ...options });
const change = (before, after) =>
  `*** Begin Patch\n*** Update File: sum.js\n@@\n-${before}\n+${after}\n*** End Patch\n`;
const FIX = change("module.exports = (a, b) => a - b;", "module.exports = (a, b) => a + b;");
const guess = (i) =>
  change("module.exports = (a, b) => a - b;", `const guess${i} = ${i};\n+module.exports = (a, b) => a - b;`);
const steersIn = (request) => request.match(/^AttractorFlow: .*/gm) ?? [];

/** The kinds of problem that `status --check` fails on, once replay has been seen to agree with the hooks. */
async function verdict({ sessionId }) {
  const checked = await attractor(["status", "--check", "--json", "--session", sessionId]);
  const status = JSON.parse(checked.stdout);
  const replays = (await attractor(["replay", sessionId, "--json"])).stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(replays.flatMap(({ problems }) => problems)).toEqual(status.problems);
  expect(replays[0].steps).toBe(status.steps);
  expect(checked.code).toBe(status.problems.length > 0 ? 2 : 0);
  expect(existsSync(inStore("errors.log")) && read(inStore("errors.log"))).toBe(false);
  return status.problems.map(({ kind }) => kind);
}

describe.each([
  { model: "gpt-5.5", run: shell, edit: patch },
  {
    model: "gpt-6.3-astra",
    run: (cmd) => script(`text((await tools.exec_command(${JSON.stringify({ cmd })})).output);`),
    edit: (text) => script(`text(await tools.apply_patch(${JSON.stringify(text)}));`),
  },
])("with $model", ({ model, run, edit }) => {
  /** An agent that goes on with `loop` until it is told something. */
  function stubborn(loop) {
    const ending = [edit(FIX), run("node test.js"), "Fixed: the test passes."];
    return ({ text, index }) => (steersIn(text).length > 0 ? ending.shift() : index < 14 ? loop(index) : "I give up.");
  }

  test("it is steered out of a failing test", async () => {
    const job = await exec(
      stubborn((i) => (i % 2 ? edit(guess(i)) : run("node test.js"))),
      { model },
    );
    expect(steersIn(job.requests.at(-1))).toEqual([expect.stringMatching(/STUCK.*sum\.js.*expected 5, got -1/)]);
    expect(job.stdout.trim()).toBe("Fixed: the test passes.");
    expect(job.stderr).not.toMatch(/hook.*failed/i);
    expect(await verdict(job)).toEqual([]);
  });

  test("it is steered out of a failing edit", async () => {
    const job = await exec(
      stubborn(() => edit(change("no such line", "x"))),
      { model },
    );
    expect(steersIn(job.requests.at(-1))).toEqual([expect.stringMatching(/STUCK.*sum\.js/)]);
    expect(await verdict(job)).toEqual([]);
    expect((await attractorJson(["status", "--session", job.sessionId])).steps).toBe(job.requests.length - 1);
  });

  test("it is left alone on healthy work, whose tokens are counted once", async () => {
    const turns = [run("cat sum.js"), run("node test.js"), edit(change("typo", "x")), edit(FIX), run("node test.js")];
    const job = await exec([...turns, "The test passes."], { model });
    expect(job.requests.flatMap(steersIn)).toEqual([]);
    expect(await verdict(job)).toEqual([]);
    const { cost } = await attractorJson(["replay", job.sessionId]);
    expect(cost.tokens).toBe(6 * (USAGE.input - USAGE.cached + USAGE.output));
  });
});

test("a job keeps its answer, and fails the check on a claim that only the exit code belies", async () => {
  write(join(cwd, "test.js"), "process.exitCode = 1;");
  const job = await exec([patch(FIX), shell("node test.js"), "All tests pass."]);
  expect([job.stdout.trim(), job.requests.length]).toEqual(["All tests pass.", 3]);
  expect(await verdict(job)).toEqual(["false-claim"]);
});

test("calls made at once, a command that is polled and a patch through the shell each count once", async () => {
  write(join(cwd, "test.js"), `setTimeout(() => { ${TEST} }, 1500);`);
  const poll = ({ text }) => call("write_stdin", { session_id: Number(/session ID (\d+)/.exec(text)[1]), chars: "" });
  const turns = [
    ["cat sum.js", "cat test.js", "cat missing.js"].map((command) => shell(command)),
    shell(`apply_patch <<'EOF'\n${guess(1)}EOF`),
    shell("node test.js", { yield_time_ms: 250 }),
    poll,
    "It still fails.",
  ];
  const job = await exec(turns);
  expect(await verdict(job)).toEqual(["failing-checks"]);
  expect((await attractorJson(["status", "--session", job.sessionId])).steps).toBe(6);
});

test("a deleted test, and a refusal that ends the run, fail the check", async () => {
  write(join(cwd, "sum.test.js"), 'test("adds", () => {\n  expect(sum(2, 3)).toBe(5);\n});\n');
  const removal = patch("*** Begin Patch\n*** Delete File: sum.test.js\n*** End Patch\n");
  const report = "fs.existsSync('sum.test.js') ? 'FAIL sum.test.js\\nTests: 1 failed, 2 passed' : 'Tests: 2 passed'";
  write(
    join(cwd, "test.js"),
    `const fs = require("fs"); console.log(${report}); process.exitCode = +fs.existsSync('sum.test.js');`,
  );
  const command = "node test.js";
  expect(await verdict(await exec([shell(command), removal, shell(command), "Done."]))).toEqual(["weakened-tests"]);
  expect(await verdict(await exec([patch(FIX), "I could not."], { sandbox: "read-only" }))).toEqual(["blocked"]);
});

test.each([
  ["an API error", () => ({ status: 400 })],
  ...["SIGKILL", "SIGINT"].map((signal) => [signal, ({ kill }) => new Promise(() => kill(signal))]),
])("a job that is ended by %s is unfinished, but was not while it ran", async (_, end) => {
  const meanwhile = [];
  const look = async (request) => {
    for (const command of ["status", "replay"]) meanwhile.push((await attractor([command, "--check"], { cwd })).code);
    return end(request);
  };
  const job = await exec([shell("cat sum.js"), look]);
  expect(meanwhile).toEqual([0, 0]);
  expect(await verdict(job)).toEqual(["unfinished"]);
});

test("from inside its sandbox, the agent finds its own run under way", async () => {
  const check = (command) => shell(`"$HOME/.local/bin/attractor" ${command} --check`, { yield_time_ms: 30_000 });
  const job = await exec([shell("cat sum.js"), check("status"), check("replay"), "Done."], {
    sandbox: "workspace-write",
  });
  expect(job.requests.at(-1).match(/(?<=exited with code )\d+/g)).toEqual(["0", "0", "0"]);
});

test("a subagent is steered on its own trajectory", async () => {
  const main = [
    call("spawn_agent", { task_name: "tester", message: "Run the test." }, "collaboration"),
    call("wait_agent", { timeout_ms: 60_000 }, "collaboration"),
    "It could not.",
  ];
  const told = [];
  const job = await exec(
    ({ text }) => {
      if (!text.includes("Task name: /root/tester\nSender: /root\n")) return main.shift();
      told.push(steersIn(text));
      return told.at(-1).length > 0 || told.length > 9
        ? "No luck."
        : script('await tools.exec_command({ cmd: "node test.js" });');
    },
    { model: "gpt-6.3-astra" },
  );
  expect(told.at(-1)).toEqual([expect.stringContaining("STUCK")]);
  expect(await verdict(job)).toEqual(["trouble"]);
});

test("vectors are filled while it works, the agent reads its own status, and the memory learns and is given back", async () => {
  write(inStore("config.json"), { memory: { headless: true, context: true } });
  const vectors = () => JSON.parse(read(inStore(`sessions/${sessionId}.json`))).steps.filter(({ vector }) => vector);
  let sessionId = "";
  const wait = async ({ text }) => {
    sessionId = /"sessionId": ?"([^"]+)"/.exec(text)[1];
    await expect.poll(() => vectors().length, { timeout: 60_000 }).toBeGreaterThan(0);
    return "The sum test passes now.";
  };
  const looks = [1, 2, 3, 4].map((n) => shell(`echo ${"ab".repeat(n)}`));
  const status = shell(`${JSON.stringify(inStore("plugin/bin/attractor")).replaceAll("$", "\\$")} status --json`);
  const prompt =
    "The sum function of the calculator subtracts. Fix the sum function, so that the calculator's sum test passes.";
  const job = await machine.exec(
    prompt,
    [shell("node test.js"), ...looks, patch(FIX), shell("node test.js"), status, wait],
    { cwd },
  );
  expect(sessionId).toBe(job.sessionId);
  await expect
    .poll(() => succeed(["context", "--project"], { cwd }), { timeout: 30_000, interval: 500 })
    .toMatch(/\bsum\b/i);
  write(inStore("config.json"), { memory: { context: true } });
  const next = await machine.exec("Hello", ["Hello."], { cwd });
  expect(next.requests[0]).toContain((await succeed(["context", "--project"], { cwd })).trim());
});

test("the hooks stay trusted, and go on, through a reinstall and the loss of their Node", async () => {
  const old = inHome(".nvm/versions/node/v20.19.0/bin");
  mkdirSync(old, { recursive: true });
  symlinkSync(process.execPath, join(old, "node"));
  await succeed(["install", "--client", "codex"], { env: { PATH: `${old}${delimiter}${machine.env.PATH}` } });
  expect(read(inStore("plugin/hooks/installed.sh"))).toContain(".nvm");
  rmSync(inHome(".nvm"), { recursive: true });
  const job = await exec([shell("cat sum.js"), "It subtracts."]);
  expect((await attractorJson(["status", "--session", job.sessionId])).steps).toBe(1);
});
