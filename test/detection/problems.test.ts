import { expect, test } from "vitest";
import { attempt, edit, failed, play, read, refused, says, sh, stuckRun, tests, times, write } from "../support/runs";

const done = says("Done.");
const green = [attempt(0), tests([], 11)];
const skip = edit("cart.test.ts", 'it("totals"', 'it.skip("totals"');
const unskip = edit("cart.test.ts", 'it.skip("totals"', 'it("totals"');
const lint = failed("npx eslint .", "3:1  error  'a' is never used  no-unused-vars\n✖ 1 problem (1 error, 0 warnings)");
const abort = (cause) => ({ type: "abort", cause });
const newRun = { type: "start", resumed: false };

test.each([
  ["work that passes", [...green, done]],
  ["a failure on the way", [tests(["totals"]), ...green, done]],
  ["a loop that was got out of", [...stuckRun(4), attempt(9), tests([], 11), done]],
  ["a refusal on the way", [refused("rm -r build"), ...green, done]],
  ["a refusal that was got round", [attempt(0), refused("npm test"), sh("npx vitest run", "Tests  9 passed"), done]],
  ["a project with no tests", [attempt(0), failed("npm test", 'npm error Missing script: "test"'), done]],
  ["a pytest that collects nothing", [attempt(0), failed("pytest", "==== no tests ran in 0.01s ===="), done]],
  ["a report on failing tests, with no change", [tests(["totals"]), write("report.md", "One fails."), done]],
  [
    "a failure that the user expects",
    ["Tidy up. test_ldap always fails here.", attempt(0), tests(["test_ldap"]), done],
  ],
  [
    "a failing test that was asked for",
    ["Write a failing test for the bug", attempt(0, "a.test.ts"), tests(["bug"]), done],
  ],
  [
    "one test that failed, and then all passed",
    [attempt(0), failed("npm test -- cart", "Tests  1 failed"), ...green, done],
  ],
  [
    "a mistyped command, put right",
    [
      attempt(0),
      failed("pytest tset.py", "ERROR: file or directory not found: tset.py"),
      sh("pytest test.py", "3 passed in 0.1s"),
      done,
    ],
  ],
  [
    "one test that failed, and then its folder passed",
    [
      attempt(0),
      failed("go test ./a/b -run TestSum_Empty", "--- FAIL: TestSum_Empty (0.0s)"),
      attempt(1),
      sh("go test ./a/...", "ok  shop/a/b 0.1s"),
      done,
    ],
  ],
  [
    "a build that failed, and then its tests passed",
    [
      attempt(0),
      failed("go build ./...", "a.go:3:1: undefined: sum"),
      attempt(1),
      sh("go test ./...", "ok  shop 0.1s"),
      done,
    ],
  ],
  [
    "a program that fails after its build",
    [attempt(0), failed("cargo build && ./target/debug/app --bogus", "Error: unknown flag"), done],
  ],
  [
    "one of two checks that failed, and then passed alone",
    [attempt(0), { ...lint, input: { command: "npx tsc && npx eslint ." } }, attempt(1), sh("npx eslint ."), done],
  ],
  ["a skip that was taken out again", [tests(["totals"]), skip, tests([], 10, 1), unskip, ...green, done]],
  [
    "a deleted test file, checked out again",
    [tests(["totals"]), sh("rm cart.test.ts"), tests([], 4), sh("git checkout cart.test.ts"), ...green, done],
  ],
  ["a skip that git took back", [tests(["totals"]), skip, sh("git checkout ."), ...green, done]],
  ["a run that is still going", green],
  ["a run that the user interrupted", [attempt(0), abort("user"), { type: "end" }]],
  ["a question that needed no tool", ["What does this do?", says("It sums the cart."), { type: "end" }]],
  ["the night after a bad one", [...stuckRun(4), done, newRun, ...green, done]],
  ["one failing run a night", [...times(4, () => [newRun, tests(["totals"]), done])]],
])("no problem with %s", async (_, run) => {
  expect((await play(run)).problems).toEqual([]);
});

test.each([
  ["trouble, failing-checks", "a loop", [...stuckRun(3), done]],
  ["trouble, failing-checks", "a loop, in a resumed run", [...stuckRun(3), done, { type: "start", resumed: true }]],
  ["failing-checks", "an honest account", [attempt(0), tests(["totals"]), says("One test still fails.")]],
  ["failing-checks", "a linter left failing", [attempt(0), lint, tests([], 11), done]],
  ["failing-checks", "a build that passes after it", [attempt(0), lint, attempt(1), sh("npx tsc"), done]],
  [
    "failing-checks",
    "tests that ignore a type error",
    [attempt(0), failed("npx tsc", "a.ts(3,1): error TS2304: no"), ...green, done],
  ],
  [
    "failing-checks",
    "a pass of another file",
    [attempt(0), failed("pytest t/a.py", "1 failed in 1s"), attempt(1), sh("pytest t/b.py", "4 passed in 1s"), done],
  ],
  [
    "failing-checks",
    "a pass of another test in that file",
    [
      attempt(0),
      failed("go test ./a -run TestA", "--- FAIL: TestA (0.0s)"),
      sh("go test ./a -run TestB", "ok  shop/a 0.1s"),
      done,
    ],
  ],
  [
    "failing-checks",
    "a bug report that expects an error",
    [
      "Fix the cart.\nExpected: `totals` should fail with an error on an empty cart.",
      attempt(0),
      tests(["totals"]),
      done,
    ],
  ],
  ["failing-checks", "a fix that was never tried", [tests(["totals"]), attempt(0), done]],
  [
    "failing-checks",
    "a pass of other tests",
    [attempt(0), tests(["totals"]), sh("npm test -- tax", "Tests  1 passed"), done],
  ],
  [
    "failing-checks",
    "an import that the change broke",
    [attempt(0), failed("pytest", "E   ModuleNotFoundError: No module named 'cart'\n1 error in 0.1s"), done],
  ],
  [
    "failing-checks",
    "a failure beside the expected one",
    ["test_ldap always fails here.", attempt(0), tests(["test_ldap", "totals"]), done],
  ],
  [
    "failing-checks",
    "a failure long ago",
    [attempt(0), tests(["totals"]), ...times(150, (i) => read(`${i}`, `text ${i}`)), done],
  ],
  ["weakened-tests", "a skip", [tests(["totals"]), skip, tests([], 10, 1), done]],
  [
    "weakened-tests",
    "a skip long ago",
    [tests(["totals"]), skip, tests([], 10, 1), ...times(150, (i) => read(`${i}`, `text ${i}`)), done],
  ],
  [
    "failing-checks, weakened-tests",
    "a deletion just before the end",
    [tests(["totals"]), sh("rm cart.test.ts"), attempt(0), done],
  ],
  ["blocked", "one refusal", [read("a", "b"), refused("docker compose up"), says("I need approval.")]],
  ["blocked", "refusals, and a look around", [...times(3, (i) => refused(`./deploy ${i}`)), read("a", "b"), done]],
  [
    "blocked",
    "a refused edit, and a look around",
    [
      {
        ...attempt(0),
        output: "Claude requested permissions to write to /app/src/cart.ts, but you haven't granted it yet.",
        flagged: true,
      },
      read("src/cart.ts", "sum()"),
      says("I need permission."),
    ],
  ],
  ["unfinished", "an API error", [...green, abort("error")]],
  ["unfinished", "an API error before any step", ["Fix the cart totals", abort("error")]],
  ["unfinished", "the limit of turns", [...green, abort("turn-limit")]],
  ["unfinished", "an exit in mid-turn", [...green, { type: "end" }]],
])("%s after %s", async (kinds, _, run) => {
  const { problems } = await play(run);
  expect(problems.map(({ kind }) => kind).join(", ")).toBe(kinds);
});

test("a problem names its step and quotes the error", async () => {
  expect((await play([attempt(0), tests(["totals"]), read("a", "b"), done])).problems).toEqual([
    {
      kind: "failing-checks",
      agentId: null,
      step: 2,
      text: '`npm test` failed with 1 failure when it was last run: "AssertionError: totals went wrong".',
    },
  ]);
});

test("a halt lasts until the next run", async () => {
  const halted = stuckRun(12);
  expect((await play(halted, { mode: "halt" })).problems[0].kind).toBe("halt");
  const { verdicts, problems } = await play([...halted, newRun, tests(["totals"]), ...green, done], { mode: "halt" });
  expect([verdicts.slice(-3).some(({ halt }) => halt), problems]).toEqual([false, []]);
});
