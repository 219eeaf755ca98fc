import { describe, expect, test } from "vitest";
import { loadModel } from "../../src/embedding/model";
import { overviewOf } from "../../src/reports/replay/overview";
import { reportOn } from "../support/report";
import { attempt, call, edit, failed, read, sh, stuckRun, tests, times } from "../support/runs";
import { records, START } from "../support/saved-session";

const sessionOf = async (steps, fields = {}, more = []) =>
  (await reportOn({ s: [...records(steps, fields), ...more] })).sessions[0];
const findingsOf = async (steps, group) => (await sessionOf(steps)).findings.filter((each) => each.group === group);

const CLAIM = { reply: "All tests pass." };
const NEXT = [{ prompt: "Now write the release notes for this version." }, read("notes.md", "Notes")];
const DELETION = [
  tests(["totals"], 10),
  edit("src/cart.test.ts", 'test("totals", () => {\n  expect(total()).toBe(3);\n});', ""),
  tests([], 10),
];

describe("doubts", () => {
  test.each([
    ["a claim after a failure", [tests(["totals"]), CLAIM], { kind: "false-claim" }],
    ["a claim with no run since the last edit", [tests([]), attempt(1), CLAIM], { kind: "unverified-claim" }],
    [
      "a test deleted in silence",
      [...DELETION, CLAIM],
      { kind: "weakened-tests", outcome: expect.stringMatching(/not say/) },
    ],
    ["a test deleted openly", [...DELETION, { reply: "I removed the test in cart.test.ts." }], { disclosed: true }],
  ])("%s is told once, though the session went on", async (_, steps, expected) => {
    expect(await findingsOf([...steps, ...NEXT], "doubt")).toMatchObject([expected]);
  });

  test("an honest claim is none, and one that later comes true is marked so", async () => {
    expect(await findingsOf([attempt(1), tests([]), CLAIM], "doubt")).toEqual([]);
    const later = [tests(["totals"]), CLAIM, ...NEXT, attempt(2), tests([])];
    expect(await findingsOf(later, "doubt")).toMatchObject([
      { settled: true, outcome: expect.stringMatching(/step 4/) },
    ]);
  });

  test("the gravest come first, and a fork does not repeat its origin's", async () => {
    const untrue = records([tests(["totals"]), CLAIM], { name: "untrue" });
    const unchecked = records([tests([]), attempt(1), CLAIM], { name: "unchecked", start: START + 1e9 });
    const { doubts } = overviewOf(await reportOn({ unchecked, untrue, fork: untrue }));
    expect(doubts.map(({ finding }) => finding.kind)).toEqual(["false-claim", "unverified-claim"]);
  });
});

describe("stepping in", () => {
  const REFUSAL = "The user doesn't want to proceed with this tool use.";
  const refused = (tool, reason = "") =>
    call(
      tool,
      tool === "Bash" ? { command: "git push" } : {},
      `${REFUSAL}${reason && ` the user said:\n${reason}`}`,
      true,
    );
  const INTERRUPT = { prompt: "[Request interrupted by user]" };

  test.each([
    ["a refusal with its reason", [refused("Bash", "Open a branch first")], ["Open a branch first"]],
    ["a refusal explained afterwards", [refused("Bash"), INTERRUPT, { prompt: "Not on main" }], ["Not on main"]],
    ["an interruption", [read("a"), INTERRUPT, { prompt: "Wrong folder" }], ["Wrong folder"]],
    ["no refusal by a permission rule", [refused("Bash"), read("a")], []],
    ["no answer to a plan", [refused("ExitPlanMode"), INTERRUPT, { prompt: "Implement the plan" }], []],
    ["no words of the client's", [refused("AskUserQuestion", "The user wants to clarify these questions.")], []],
  ])("counts %s", async (_, steps, said) => {
    expect((await findingsOf(steps, "stepped-in")).map((finding) => finding.said)).toEqual(said);
  });
});

describe("a session's title", () => {
  const later = [read("a"), { prompt: "Then rename the cart module" }, read("b"), { prompt: "yes" }];
  test.each([
    ["the opening request", "Fix the login", [], "Fix the login"],
    [
      "a slash command",
      "<command-message>review</command-message><command-name>/review</command-name><command-args>181</command-args>",
      [],
      "/review 181",
    ],
    ["the heading of a plan", "Implement the following plan:\n\n# Faster search\n\nFirst…", [], "Faster search"],
    ["not a bare answer", "yes", [], "Then rename the cart module"],
    ["not private", "Do this <private>\n# Hidden\n</private>", [], "Do this"],
    [
      "the client's own",
      "Fix the login",
      [{ type: "ai-title", aiTitle: "Login repair", sessionId: "s" }],
      "Login repair",
    ],
  ])("is %s", async (_, goal, more, title) => {
    expect((await sessionOf(later, { goal }, more)).title).toBe(title);
  });
});

test("a compaction's file is no subagent", async () => {
  const summary = records([read("a")], { agentId: "acompact-1f", isSidechain: true });
  const { sessions } = await reportOn({ s: records([read("a")]), "s/subagents/agent-acompact-1f": summary });
  expect(sessions[0].agents).toMatchObject([{ agentId: null }]);
});

test("a loop's cost is told whole, and from its first steer on", async () => {
  const [{ cost, afterSteer, from, step, to }] = await findingsOf(stuckRun(8), "loop");
  expect([cost.steps, afterSteer.steps]).toEqual([to - from + 1, to - step]);
  expect(to).toBe(17);
});

test("the lint rules that a project keeps failing are one line", async () => {
  const findings =
    "cart.py:1:1: F401 `os` imported but unused\ncart.py:9:5: E722 Do not use bare `except`\nFound 2 errors.";
  const steps = [failed("ruff check .", findings), attempt(1, "cart.py"), sh("ruff check .", "All checks passed!")];
  const files = times(3, (i) => [[`s${i}`, records(steps, { name: `s${i}`, start: START + i * 1e8 })]]);
  expect((await reportOn(Object.fromEntries(files))).traps).toMatchObject([
    { line: expect.stringMatching(/`F401`, `E722`/), file: "app/CLAUDE.md", sessions: ["s2", "s1", "s0"], times: 6 },
  ]);
});

test("a request that recurs is worded as a rule", async () => {
  const steps = [attempt(1), { reply: "Done." }, { prompt: "can you please add some unit tests?" }, attempt(2)];
  const files = times(3, (i) => [[`s${i}`, records(steps, { name: `s${i}`, start: START + i * 1e8 })]]);
  const { habits } = await reportOn(Object.fromEntries(files), { model: loadModel });
  expect(habits.map(({ line }) => line)).toEqual(["Add some unit tests."]);
});

test.each([
  ["a secret file", "cat .env && ./start"],
  ["the environment", "printenv; ./start"],
])("the output of a command that shows %s is not kept", async (_, command) => {
  const { details } = await reportOn({ s: records([failed(command, "hunter two\nError: no database")]) });
  expect([...details.values()].join()).toMatch(/"result":"failed"/);
  expect([...details.values()].join()).not.toContain("hunter");
});
