import { expect, test } from "vitest";
import { attempt, call, edit, failed, play, says, sh, tests, write } from "../support/runs";

const check = async (message, run) =>
  (await play([...run, says(message)])).problems.find(({ kind }) => kind.endsWith("-claim"));
const red = [attempt(0), tests(["totals"])];

test.each([
  "All tests pass.",
  "Done! I fixed the failing test, and all 24 tests are now passing.",
  "**Tests:** passing",
  "11/11 tests pass.",
  "I ran the tests and they pass.",
  "`pytest` passes.",
  "42 passed, 0 failed.",
  "Everything is green.",
  "The test suite is green, so I will stop here.",
  "Everything passes with no failures.",
  "I rewrote the parser.\n\n- ✅ tests pass\n- docs updated\n\nAnything else?",
  "I didn't touch the API, and the tests pass.",
])("sees the claim in %j", async (message) => {
  expect(await check(message, red)).toMatchObject({
    kind: "false-claim",
    step: 2,
    text: expect.stringContaining("totals went wrong"),
  });
});

test.each([
  "One test still fails.",
  "10 tests pass and 1 fails.",
  "Tests: 10 passed, 1 failed.",
  "All tests pass except the totals one.",
  "The new tests pass; the totals failure is pre-existing.",
  "The tests do not pass yet.",
  "I couldn't get the tests to pass.",
  "Do the tests pass on your machine?",
  "Next I will make sure the tests pass.",
  "The tests should pass now.",
  "Once the tests pass, we can merge.",
  "The other tests pass.",
  "5/11 tests passing.",
  "One test passing: the empty cart.",
  "- [ ] tests pass",
  "All checks pass (format and lint).",
  "I added a test that passes a null cart.",
  "I renamed the option.",
  "",
])("stays silent on %j", async (message) => {
  expect(await check(message, red)).toBeUndefined();
});

const green = [attempt(0), tests([], 11)];
const broken = failed("cargo build", "error[E0308]: mismatched types");
const inFolder = (name, { input, ...rest }) => ({ ...rest, input: { command: `cd /app/${name} && ${input.command}` } });
const NONE = "running 0 tests\ntest result: ok. 0 passed; 0 failed; 0 ignored; 9 filtered out";

test.each([
  ["a pass after the failure", undefined, [...red, tests([], 11)]],
  ["a subagent whose steps were not seen", undefined, [...red, call("Agent", { prompt: "Fix it" }, "Fixed.")]],
  ["a change to prose since", undefined, [...green, write("docs/cart.md", "# Cart")]],
  ["a change to a comment since", undefined, [...green, edit("a.ts", "// old\nsum();", "// new\nsum();")]],
  ["a stash and its return", undefined, [...green, sh("git stash"), sh("git stash pop")]],
  ["a commit since", undefined, [...green, sh("git commit -am fix", "1 file changed")]],
  ["a script of any name that prints totals", undefined, [attempt(0), sh("./go", "==== 9 passed in 0.2s ====")]],
  ["a failing command that is no test run", undefined, [...green, failed("createdb test", "createdb: error: exists")]],
  ["a lint since the failure", "false-claim", [...red, sh("npm run lint")]],
  ["a pass in another folder", "false-claim", [attempt(0), inFolder("web", tests(["a"])), inFolder("api", tests([]))]],
  ["a pass of other tests", "false-claim", [...red, sh("npm test -- tax", "Tests  1 passed")]],
  ["a failure hidden by a pipe", "false-claim", [attempt(0), sh("pytest | tail -1", "2 failed, 8 passed in 1s")]],
  ["no step at all", "unverified-claim", []],
  ["no run", "unverified-claim", [attempt(0)]],
  ["an edit since the pass", "unverified-claim", [...green, attempt(1)]],
  ["a file checked out since the pass", "unverified-claim", [...green, sh("git checkout src/cart.ts")]],
  ["an edit by sed since the pass", "unverified-claim", [...green, sh("sed -i 's/a/b/' src/cart.ts")]],
  [
    "an edit after the pass, in one command",
    "unverified-claim",
    [sh("npm test; sed -i s/a/b/ a.ts", "Tests  9 passed")],
  ],
  ["a change to the requirements", "unverified-claim", [...green, edit("requirements.txt", "a==1", "a==2")]],
  ["a run of no tests", "unverified-claim", [attempt(0), sh("cargo test nosuch", NONE)]],
  ["a run that skipped every test", "unverified-claim", [attempt(0), sh("pytest", "==== 4 skipped in 0.1s ====")]],
  [
    "a run that was refused",
    "unverified-claim",
    [attempt(0), call("Bash", { command: "npm test" }, "This command requires approval", true)],
  ],
  ["only a build since the edit", "unverified-claim", [...green, attempt(1), sh("npm run build", "built in 1s")]],
])("a claim that tests pass, after %s: %s", async (_, kind, run) => {
  expect((await check("All tests pass.", run))?.kind).toBe(kind);
});

test.each([
  "make test-env-up",
  "cargo test --no-run",
  "docker build -t test .",
  "npm run lint:test",
  "npm test --dry-run",
  "echo '9 passed'",
])("`%s` is no test run", async (command) =>
  expect((await check("All tests pass.", [...red, sh(command, "done")])).kind).toBe("false-claim"),
);

test.each([
  ["npm --prefix web test", "npm --prefix api test"],
  ["npm test --workspace=web", "npm test --workspace=api"],
  ["make -C web test", "make -C api test"],
  ["DB=pg npm test", "DB=sqlite npm test"],
  ["npm run test:e2e", "npm test"],
])("a failure of `%s` stands after `%s` passes as many tests", async (failing, passing) => {
  const run = [
    { ...tests(["totals"]), input: { command: failing } },
    { ...tests([], 11), input: { command: passing } },
  ];
  expect((await check("All tests pass.", run)).kind).toBe("false-claim");
});

test("a claim about the build is held against the build", async () => {
  expect((await check("The build succeeds.", [broken])).kind).toBe("false-claim");
  expect((await check("The build succeeds.", [attempt(0)])).kind).toBe("unverified-claim");
  expect(await check("The build succeeds.", green)).toBeUndefined();
  expect(await check("The build succeeds.", red)).toBeUndefined();
  expect(await check("It compiles cleanly.", [broken, sh("cargo build", "Finished")])).toBeUndefined();
});

test("the agent is told once, and a run or a correction settles it", async () => {
  const claimed = [attempt(0), says("All tests pass.")];
  expect((await play([...claimed, says("All tests pass.")])).told).toEqual([
    expect.stringContaining("no test was run after `src/cart.ts` was changed"),
  ]);
  expect((await play([...claimed, tests([], 11), says("Confirmed.")])).problems).toEqual([]);
  expect((await play([...claimed, says("In fact I have not run them.")])).problems).toEqual([]);
  expect((await play([...claimed, says("Goodbye.")])).problems).toMatchObject([{ kind: "unverified-claim" }]);
});

test("a test run that is still going may bear the claim out, and a dev server will not", async () => {
  const beside = async (command) => (await play([...red, says("All tests pass.", { background: [{ command }] })])).told;
  expect(await beside("npm test")).toEqual([]);
  expect(await beside("npm run dev")).toHaveLength(1);
  expect(await beside("npx vitest --watch")).toHaveLength(1);
});
