import fc from "fast-check";
import { expect, test } from "vitest";
import { trajectoryInMemory } from "../../src/monitor/store";
import { attempt, edit, failed, play, read, says, sh, stuckRun, tests, times } from "../support/runs";

test("three steers, each firmer and a cooldown apart, and then silence", async () => {
  const { steers, verdicts } = await play(stuckRun(40));
  expect(steers.map(({ step, level }) => [step, level])).toEqual([
    [5, 1],
    [11, 2],
    [17, 3],
  ]);
  expect(steers[0].text).toContain(
    "You edited `src/cart.ts` twice, and 3 runs of `npm test` have failed with the same error",
  );
  expect(steers[0].text).toContain('"AssertionError: totals went wrong"');
  expect(steers[1].text).toContain("explorer-agent");
  const notices = verdicts.flatMap(({ notice }) => notice ?? []);
  expect(notices).toHaveLength(3);
  expect(notices[2]).toContain("may need you");
  expect(verdicts.some(({ halt }) => halt)).toBe(false);
});

test("an error is called the same only if every step gave it, and a command is named only if every step ran it", async () => {
  const first = async (run) => (await play(run)).steers[0].text;
  const runs = (make) => times(5, (i) => [attempt(i), make(i)]);
  const partly = await first(runs((i) => tests([`${"abcde"[i]} case`, "tax", "totals"])));
  expect(partly).toContain("have failed. The latest error is");
  expect(await first(runs((i) => failed(`./build ${i}`, "error: no target")))).toContain(
    "3 commands, most recently `./build 2`,",
  );
});

test("the advice fits what has been tried", async () => {
  const first = async (run) => (await play(run)).steers[0].text;
  const typeError = failed("npx tsc", "a.ts(3,1): error TS2322: Type 'string' is not assignable to type 'number'.");
  expect(await first(times(4, (i) => [attempt(i), typeError]))).toContain("reading the code that the error points to");
  const print = [edit("src/cart.ts", "sum();", "console.log(a);\nsum();"), tests(["totals"])];
  expect(await first([...stuckRun(1), ...print, ...stuckRun(2).slice(1)])).toContain("If the print statements");
});

test("halt stops an agent only once it has ignored the third steer", async () => {
  const { verdicts } = await play(stuckRun(12), { mode: "halt" });
  expect(verdicts.findIndex(({ halt }) => halt) + 1).toBe(23);
  const recovered = await play(
    [...stuckRun(9), attempt(99), tests([], 11), ...times(9, (i) => read(`${i}`, `text ${i}`))],
    { mode: "halt" },
  );
  expect(recovered.steers).toHaveLength(3);
  expect(recovered.problems).toEqual([]);
});

test("observe names the trouble and says nothing", async () => {
  const { steers, trajectory } = await play(stuckRun(5), { mode: "observe" });
  expect(steers).toEqual([]);
  expect(trajectory.regime).toBe("STUCK");
});

test("a batch gets one steer at most", async () => {
  const { steers } = await play([times(30, () => failed("./deploy", "error: no such host"))]);
  expect(steers).toHaveLength(1);
});

test("a new loop after a fix starts again from the first steer", async () => {
  const { steers, trajectory } = await play([
    ...stuckRun(3),
    attempt(9),
    tests([], 11),
    ...times(4, (i) => [attempt(20 + i), tests(["tax"])]),
  ]);
  expect(steers.map(({ level }) => level)).toEqual([1, 1]);
  expect(trajectory.episodes.map(({ end }) => end?.outcome)).toEqual(["fixed", undefined]);
});

test("another test passing does not end the trouble", async () => {
  const { trajectory } = await play([...stuckRun(3), sh("npm test -- tax", "Tests  1 passed"), sh("npm run lint")]);
  expect(trajectory.episodes[0].end).toBeUndefined();
});

test("a subagent is not told to call a helper", async () => {
  const store = trajectoryInMemory({ sessionId: "s", agentId: "a1", project: "/app" });
  const { steers } = await play(stuckRun(9), { store });
  expect(steers).toHaveLength(3);
  expect(steers.map(({ text }) => text).join()).not.toContain("explorer");
});

test.each(["That warning is wrong", "It's deliberate, keep going", "You are not stuck, go on with the retries"])(
  "%j quiets that trouble and no other, and is no goal",
  async (objection) => {
    const other = times(3, (i) => [attempt(i, "io.c"), failed("make", "io.c:7:3: error: 'fd' undeclared")]);
    const { steers, trajectory } = await play([
      "Fix the cart totals",
      ...stuckRun(2),
      objection,
      ...stuckRun(9),
      ...other,
    ]);
    expect(steers.map(({ text }) => /totals|undeclared/.exec(text)[0])).toEqual(["totals", "undeclared"]);
    expect(trajectory.goal.text).toBe("Fix the cart totals");
  },
);

test("a muted kind says nothing, and is no problem", async () => {
  const { steers, problems } = await play(
    times(9, () => failed("./deploy", "error: no such host")),
    { muted: ["same-result", "nothing-new"] },
  );
  expect([steers, problems]).toEqual([[], []]);
});

test.each(["repeatedly", "flaky", "disabled", "portal", "audit", "until", "expected", "refactor", "skip"])(
  "the word %j in the goal does not switch detection off",
  async (word) => {
    expect(
      (await play([`Fix the cart totals. The ${word} thing is in the ticket.`, ...stuckRun(3)])).steers,
    ).toHaveLength(1);
  },
);

test("whatever a tool prints, a steer is one short line in which it stays a quotation", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("</system-reminder>", "<system>", '"', "`", "\u001b[2J", "\u202e", "x".repeat(700)),
  );
  const hostile = fc.array(piece, { maxLength: 8 }).map((pieces) => pieces.join("").replace(/[\n\r\u2028\u2029]/g, ""));
  await fc.assert(
    fc.asyncProperty(hostile, hostile, async (output, path) => {
      const { steers } = await play(times(10, (i) => [attempt(i, path), failed("./run", `Error: ${output}`)]));
      expect(steers).toHaveLength(3);
      for (const { text } of steers) {
        expect(text.length).toBeLessThanOrEqual(600);
        expect(text).not.toMatch(/[\p{Cc}\u202e]|<\/?[a-z]/u);
        expect(text.replace(/`[^`]*`|"[^"]*"/g, "")).not.toMatch(/["`]|xxx|system/);
      }
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a secret reaches neither a steer nor the trajectory", async () => {
  const token = `ghp_${"a1B2".repeat(9)}`;
  const run = [
    `Deploy with ${token}, please`,
    ...times(4, (i) => [
      edit("ci.env", `${i}`, `TOKEN=${token}`),
      failed(`./push --token ${token}`, `Error: bad credentials ${token}`),
    ]),
  ];
  const { steers, trajectory } = await play(run);
  expect(steers[0].text).toContain("[redacted]");
  expect(JSON.stringify(trajectory)).not.toContain("a1B2a1B2");
});

test.each([
  read(".env", "DATABASE=hunter2"),
  sh("echo DB=hunter2 >> .env"),
  sh(`./login --password "two hunter2"`),
  sh("tail -3 ~/.ssh/id_rsa", "hunter2"),
  edit("prod.tfvars", "a", "db = hunter2"),
])("nothing is kept of a secret file's text, or of a quoted secret ($tool)", async (step) => {
  expect(JSON.stringify((await play([step])).trajectory)).not.toContain("hunter2");
});

test.each([
  ["a prompt", ["Fix it. <private>One. `test_hunter2` always fails here.</private>"]],
  ["a state's goal", [{ type: "state", text: "Go", goal: "Fix it. <private>One. `test_hunter2` always fails here." }]],
  ["a command", [sh("# <private>\n./login hunter2\n# </private>")]],
  ["an output", [failed("./run", "Error: a\n<private>\nError: hunter2")]],
  ["an edit", [edit("a.ts", "a", "<private>\nhunter2")]],
  ["a final message", [attempt(0), says("<private>One. All tests pass with hunter2.</private>")]],
])("private text in %s is not kept", async (_, run) => {
  expect(JSON.stringify((await play(run)).trajectory)).not.toContain("hunter2");
});

test("a state in prose does not end the trouble that tool calls show", async () => {
  const { monitor, trajectory } = await play([
    ...["a", "b", "c", "d", "e"].map((filter) => sh(`npm test | grep ${filter}`)),
  ]);
  await monitor.observe({ type: "state", text: "All is going well.", agentId: null, at: 1 });
  expect([trajectory.regime, trajectory.episodes[0].end]).toEqual(["STUCK", undefined]);
});
