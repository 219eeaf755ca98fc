import fc from "fast-check";
import { expect, test } from "vitest";
import { attempt, edit, failed, play, read, sh, stuckRun, tests, times } from "../support/runs";

test("three steers, each firmer and a cooldown apart, and then silence", async () => {
  const { steers, verdicts } = await play(stuckRun(40));
  expect(steers.map(({ step, level }) => [step, level])).toEqual([
    [7, 1],
    [13, 2],
    [19, 3],
  ]);
  expect(steers[0].text).toContain("`npm test` has failed the same way 4 times, across 3 edits to `src/cart.ts`");
  expect(steers[0].text).toContain('"AssertionError: totals went wrong"');
  expect(steers[1].text).toContain("explorer-agent");
  const notices = verdicts.flatMap(({ notice }) => notice ?? []);
  expect(notices).toHaveLength(3);
  expect(notices[2]).toContain("may need you");
  expect(verdicts.some(({ halt }) => halt)).toBe(false);
});

test("halt stops an agent only once it has ignored the third steer", async () => {
  const { verdicts } = await play(stuckRun(12), { mode: "halt" });
  expect(verdicts.findIndex(({ halt }) => halt) + 1).toBe(25);
  const recovered = await play(
    [...stuckRun(9), attempt(99), tests([], 11), ...times(9, (i) => read(`${i}`, `text ${i}`))],
    { mode: "halt" },
  );
  expect(recovered.steers).toHaveLength(3);
  expect(recovered.trajectory.halted).toBeUndefined();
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

test("green that comes from a skip does not end the trouble, and taking the skip out does", async () => {
  const skipped = [
    tests(["tax"]),
    edit("a.test.ts", "it(", "it.skip("),
    tests([], 10, 1),
    ...times(9, (i) => read(`${i}`, `text ${i}`)),
  ];
  expect((await play(skipped)).trajectory.episodes[0].end).toBeUndefined();
  expect((await play([...skipped, edit("a.test.ts", "it.skip(", "it(")])).trajectory.episodes[0].end.outcome).toBe(
    "fixed",
  );
});

test("a trap's escape is told at the failure's second appearance, and for no other failure", async () => {
  const first = await play([...stuckRun(3), sh("npm run db:migrate", "migrated"), tests([], 11)]);
  const traps = () => first.verdicts.flatMap(({ escapes }) => escapes);
  const { steers } = await play(stuckRun(1), { traps });
  expect(steers.map(({ step }) => step)).toEqual([3]);
  expect(steers[0].text).toContain("went away after `npm run db:migrate`");
  expect((await play([tests(["tax"]), attempt(0), tests(["tax"])], { traps })).steers).toEqual([]);
});

test("a loop that a command ends is fixed, and leaves a trap", async () => {
  const { trajectory, verdicts } = await play([
    ...times(4, () => tests(["totals"], 0)),
    sh("node generate.js"),
    tests([], 1),
  ]);
  expect(trajectory.episodes.map(({ end }) => end.outcome)).toEqual(["fixed"]);
  expect(verdicts.at(-1).escapes[0].escape).toEqual(["`node generate.js`"]);
});

test("no trap is kept when many steps lie between the failure and the pass", async () => {
  const { verdicts } = await play([...stuckRun(3), ...times(6, (i) => attempt(50 + i)), tests([], 11)]);
  expect(verdicts.flatMap(({ escapes }) => escapes)).toEqual([]);
});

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

test("a state in prose does not end the trouble that tool calls show", async () => {
  const { monitor, trajectory } = await play([
    ...["a", "b", "c", "d"].map((filter) => sh(`npm test | grep ${filter}`)),
  ]);
  await monitor.state("All is going well.", 1);
  expect([trajectory.regime, trajectory.episodes[0].end]).toEqual(["STUCK", undefined]);
});
