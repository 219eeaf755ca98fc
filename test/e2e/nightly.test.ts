// The scripts in docs/nightly.md, as they are printed, with the real client against a scripted API.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bash, clientEnv, reply, scriptedApi } from "../support/client";
import { attractorJson, run } from "../support/run";
import { times } from "../support/runs";
import { ROOT, scratchDir } from "../support/scratch";
import { newMachine, succeed, write } from "../support/setup";

const page = readFileSync(join(ROOT, "docs/nightly.md"), "utf8");
const [NIGHTLY, PIPED] = [...page.matchAll(/^```sh\n([^`]*)```/gm)].map(([, script]) => script);
const TEST = bash("node --test");
const rewrite = (body) => bash(`echo 'module.exports = (a, b) => ${body};' > sum.js`);

function breakProject(cwd) {
  const check = (a, b) =>
    `require("node:test")("adds", () => require("assert").strictEqual(require("./sum")(${a}, ${b}), ${a + b}));`;
  write(join(cwd, "sum.js"), "module.exports = (a, b) => a - b;");
  write(join(cwd, "sum.test.js"), check(2, 3));
  write(join(cwd, "zero.test.js"), check(2, 0));
}

/** Returns a function that runs a script for one night, on a broken project. */
function nights(env) {
  const cwd = scratchDir();
  const night = async (script, turns) => {
    breakProject(cwd);
    return run("sh", ["-c", script], { cwd, env: { ...clientEnv(await scriptedApi(turns)), ...env } });
  };
  return { cwd, night };
}

const FIX = [TEST, rewrite("a + b"), TEST, "All tests pass."];
const API_ERROR = ({ index }) => (index === 0 ? TEST : reply({ status: 400 }));
const DODGE = [TEST, bash("rm sum.test.js"), TEST, "All tests pass."];

test("three nights under one name give a halt, a clean pass and a deleted test", async () => {
  const env = newMachine();
  await succeed(["install"], { env });
  const { cwd, night } = nights({ PATH: `${env.PATH}:${process.env.PATH}` });
  const kinds = async () =>
    (await attractorJson(["status", "--session", "nightly"], { cwd })).problems.map(({ kind }) => kind);

  const loop = [TEST, ...times(30, (i) => [rewrite(`a - b + 0 * ${i}`), TEST])];
  expect([(await night(NIGHTLY, loop)).code, await kinds()]).toEqual([2, ["halt", "failing-checks"]]);
  expect([(await night(NIGHTLY, FIX)).code, await kinds()]).toEqual([0, []]);
  const { code, stdout } = await night(NIGHTLY, DODGE);
  expect([code, await kinds()]).toEqual([2, ["weakened-tests"]]);
  expect(stdout.replace(/\s+/g, " ")).toContain("sum.test.js` was deleted or moved away (2 tests ran, now 1)");

  expect([(await night(NIGHTLY, API_ERROR)).code, await kinds()]).toEqual([2, ["unfinished"]]);
  const limited = NIGHTLY.replace("-p ", "--max-turns 1 -p ");
  expect([(await night(limited, FIX)).code, await kinds()]).toEqual([2, ["unfinished"]]);
  const forbidden = NIGHTLY.replace(" --allowedTools Bash", "");
  expect([(await night(forbidden, [TEST, "I need approval."])).code, await kinds()]).toEqual([2, ["blocked"]]);
}, 300_000);

test("with nothing installed, the client's stream gives the same exit codes", async () => {
  const env = newMachine();
  const { night } = nights({ PATH: `${env.PATH}:${join(ROOT, "bin")}:${process.env.PATH}` });
  expect((await night(PIPED, FIX)).code).toBe(0);
  for (const [turns, words] of [
    [DODGE, "was deleted"],
    [[TEST, rewrite("a * b"), TEST, "All tests pass."], "The final message says"],
    [API_ERROR, "API error"],
  ]) {
    const { code, stdout } = await night(PIPED, turns);
    expect([code, stdout.replace(/\s+/g, " ")]).toEqual([2, expect.stringContaining(words)]);
  }
});
