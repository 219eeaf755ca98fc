// The real client, with this checkout as its plugin, against a scripted API.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeVector, dot } from "../../src/embedding/vector";
import { trajectoryPath } from "../../src/files/paths";
import { agent, bash, claude, reply, runSession, scriptedApi, tool } from "../support/client";
import { attractor, attractorJson } from "../support/run";
import { times } from "../support/runs";
import { ROOT, scratchDir } from "../support/scratch";

const TEST = "node --test sum.test.js";

function project() {
  const cwd = scratchDir();
  writeFileSync(join(cwd, "sum.js"), "module.exports = (a, b) => a - b + 0;\n");
  writeFileSync(
    join(cwd, "sum.test.js"),
    'require("node:test")("adds", () => require("assert").strictEqual(require("./sum")(2, 3), 5));\n',
  );
  const change = (old_string, new_string) => tool("Edit", { file_path: join(cwd, "sum.js"), old_string, new_string });
  const read = tool("Read", { file_path: join(cwd, "sum.js") });
  const loop = (n) => [read, bash(TEST), ...times(n, (i) => [change(";", ` + 0 * ${i};`), bash(TEST)])];
  return { cwd, change, read, loop };
}

/** The indexes of the requests that were the first to hold one more of our messages. */
function steered(requests) {
  const counts = requests.map(({ text }) => text.split("AttractorFlow: ").length - 1);
  return counts.flatMap((count, i) => (count > (counts[i - 1] ?? 0) ? [i] : []));
}

const job = (api, cwd, env) =>
  claude(
    [
      "-p",
      "Make the sum test pass",
      "--output-format",
      "json",
      "--plugin-dir",
      ROOT,
      "--permission-mode",
      "acceptEdits",
      "--allowedTools",
      "Bash,Read,Edit,Agent",
    ],
    { api, cwd, env },
  );

test("a test that keeps failing brings guidance into the next request, and the session keeps real vectors", async () => {
  const { cwd, loop } = project();
  const api = await scriptedApi([...loop(3), "I am stuck."]);
  const { sessionId } = await runSession(api, "Make the sum test pass", { pluginDir: ROOT, cwd });
  expect(steered(api.requests)).toEqual([6]);
  expect(api.requests[6].text).toContain("twice, and 3 runs of `node --test sum.test.js` have failed");

  await expect
    .poll(async () => (await attractorJson(["status"], { cwd })).pending, { timeout: 60_000, interval: 300 })
    .toBe(0);
  const vectors = JSON.parse(readFileSync(trajectoryPath(sessionId), "utf8")).steps.map(({ vector }) =>
    decodeVector(vector),
  );
  expect(vectors.map(({ length }) => length)).toEqual(Array(8).fill(384));
  expect(dot(vectors[1], vectors[3])).toBeGreaterThan(dot(vectors[1], vectors[0]) + 0.1);

  const replayed = await attractorJson(["replay"], { cwd });
  expect(api.requests[6].text).toContain(replayed.steers[0].text);
});

test("so does a loop of failing edits", async () => {
  const { cwd, change, read } = project();
  const api = await scriptedApi([read, ...times(4, (i) => change(`a  ${" ".repeat(i)}- b`, "a + b"))]);
  await runSession(api, "Make the sum test pass", { pluginDir: ROOT, cwd });
  expect(steered(api.requests)).toEqual([4]);
  expect(api.requests[4].text).toContain('"String to replace not found in file."');
});

test("a healthy run gets nothing", async () => {
  const { cwd, change, read } = project();
  const api = await scriptedApi([bash(TEST), read, change("a - b", "a + b"), bash(TEST), "All tests pass."]);
  const { events } = await runSession(api, "Make the sum test pass", { pluginDir: ROOT, cwd });
  expect(steered(api.requests)).toEqual([]);
  expect(
    events.filter(({ subtype, stderr, exit_code }) => subtype === "hook_response" && (stderr || exit_code === 1)),
  ).toEqual([]);
  expect(await attractorJson(["status", "--check"], { cwd })).toMatchObject({ regime: "CONVERGING", steps: 4 });
});

test("a loop inside a subagent is told to that subagent alone", async () => {
  const { cwd, change, loop } = project();
  const api = await scriptedApi([agent("FIXER: repair the sum")], {
    FIXER: [...loop(3), change("a - b", "a + b"), bash(TEST), "Fixed."],
  });
  await runSession(api, "Make the sum test pass", { pluginDir: ROOT, cwd });
  expect(steered(api.requestsOf("FIXER"))).toEqual([6]);
  expect(steered(api.requestsOf("main"))).toEqual([]);
  expect((await attractorJson(["status"], { cwd })).agents[1]).toMatchObject({
    steps: 10,
    goal: "FIXER: repair the sum",
  });
});

test.each([false, true])(
  "the parent hears of a subagent that ends in trouble (background: %s)",
  async (run_in_background) => {
    const { cwd, loop } = project();
    const api = await scriptedApi([agent("FIXER: repair the sum", { run_in_background }), "Waiting."], {
      FIXER: [...loop(3), "I gave up."],
    });
    await runSession(api, "Make the sum test pass", { pluginDir: ROOT, cwd });
    expect(api.requestsOf("main").at(-1).text).toContain("AttractorFlow: subagent `general-purpose` ended STUCK");
    expect((await attractor(["status", "--check"], { cwd })).code).toBe(2);
  },
);

test("halt stops a job that ignores its third steer, and --check says why", async () => {
  const { cwd, loop } = project();
  const api = await scriptedApi([...loop(30), "Finished."]);
  const { stdout } = await job(api, cwd, { ATTRACTORFLOW_MODE: "halt" });
  expect(steered(api.requests)).toEqual([6, 12, 18]);
  expect(api.requests).toHaveLength(24);
  expect(JSON.parse(stdout).terminal_reason).toBe("hook_stopped");
  expect(await attractor(["status", "--check"], { cwd })).toMatchObject({
    code: 2,
    stdout: expect.stringContaining("halted the agent: still STUCK"),
  });
});

test("a job's false claim is recorded, and its answer is left as it was", async () => {
  const { cwd } = project();
  const api = await scriptedApi([bash(`${TEST} | tail -12`), reply({ content: "All tests pass." })]);
  expect(JSON.parse((await job(api, cwd)).stdout).result).toBe("All tests pass.");
  expect(api.requests).toHaveLength(2);
  const { code, stdout } = await attractor(["status", "--check", "--json"], { cwd });
  expect([code, JSON.parse(stdout).problems[0].kind]).toEqual([2, "false-claim"]);
});

test("halt stops a looping subagent too, and its parent is told", async () => {
  const { cwd, loop } = project();
  const api = await scriptedApi([agent("FIXER: repair the sum"), "Over."], { FIXER: [...loop(30), "Finished."] });
  await job(api, cwd, { ATTRACTORFLOW_MODE: "halt" });
  expect(api.requestsOf("FIXER")).toHaveLength(24);
  expect(api.requestsOf("main").at(-1).text).toContain("AttractorFlow: subagent `general-purpose` ended STUCK");
  expect((await attractor(["status", "--check"], { cwd })).code).toBe(2);
});
