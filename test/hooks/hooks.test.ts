import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeVector } from "../../src/embedding/vector";
import { sessionDir, sessionsDir, storeDir, trajectoryPath } from "../../src/files/paths";
import { attractor, attractorJson, hook } from "../support/run";
import {
  attempt,
  batchPayload,
  call,
  edit,
  failed,
  playHooks,
  read,
  saveFile,
  saveTranscript,
  sh,
  stuckRun,
  tests,
  times,
  transcriptLines,
  write,
} from "../support/runs";
import { scratchDir } from "../support/scratch";

const stored = (...ids) => JSON.parse(readFileSync(trajectoryPath(...ids), "utf8"));
const event = (hook_event_name, fields, options) =>
  hook({ session_id: "s1", cwd: process.env.HOME, hook_event_name, ...fields }, options);
const status = (...args) => attractorJson(["status", ...args]);
const checked = async () => (await attractor(["status", "--check"])).code;
const reads = (n) => times(n, (i) => read(`m${i}.ts`, `export const m${i} = ${i};`));
const PATIENCE = { timeout: 60_000, interval: 200 };

test("the hook scripts and replay give the same steers at the same steps", async () => {
  const run = [
    "Fix the cart totals, please",
    [read("cart.ts", "sum()"), read("tax.ts", "rate")],
    ...stuckRun(6),
    "still broken",
    ...times(3, (i) => [attempt(10 + i), tests(["totals"])]),
    "Now find out why the invoice lookup is failing",
    ...times(4, (i) => call("mcp__billing__lookup", { invoice: i }, "No such account", true)),
    "Refunds are rounded down twice. Fix the refund rounding.",
    failed("pytest -k refund", "FAILED test_refund.py::test_rounding - assert 99 == 100\n1 failed in 0.1s"),
    ...["hero", "footer", "cursor", "fonts", "logo", "menu"].map((name) =>
      write(`web/${name}.css`, `.${name} { background: pink; }`),
    ),
  ];
  const live = await playHooks(run);
  const { steers } = await attractorJson(["replay", saveTranscript(run)]);
  expect(steers.map(({ regime }) => regime)).toEqual(["STUCK", "STUCK", "STUCK", "STUCK", "DIVERGING"]);
  expect(live.map(({ id, text }) => [id, text])).toEqual(steers.map(({ toolUseId, text }) => [toolUseId, text]));
  expect(live.every(({ systemMessage }) => /^AttractorFlow: [^\n]+$/.test(systemMessage))).toBe(true);
});

test("the client's flag marks a failure that the text does not show", async () => {
  const printed = await playHooks(
    times(3, (i) => call("mcp__billing__lookup", { invoice: i }, "No such account", true)),
  );
  expect(printed[0].text).toContain('"No such account"');
});

test("without persistence the hooks steer from the transcript, whether or not it has caught up, and store nothing", async () => {
  const run = stuckRun(2);
  const options = { env: { ATTRACTORFLOW_DISABLE_PERSISTENCE: "1" } };
  const transcript_path = saveTranscript(run.slice(0, -1));
  const payload = batchPayload([{ id: "toolu_5", ...run.at(-1) }], { transcript_path, cwd: "/app" });
  const lagging = await hook(payload, options);
  expect(lagging.hookSpecificOutput.additionalContext).toContain("3 runs");
  appendFileSync(transcript_path, transcriptLines(run).slice(-2).join("\n"));
  expect(await hook(payload, options)).toEqual(lagging);
  for (const name of ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop", "SessionEnd"])
    await event(name, { prompt: "Go", transcript_path }, options);
  expect(existsSync(storeDir())).toBe(false);
});

test("off does nothing, and observe records without speaking", async () => {
  expect(await playHooks(stuckRun(3), {}, { env: { ATTRACTORFLOW_MODE: "off" } })).toEqual([]);
  expect(existsSync(storeDir())).toBe(false);
  expect(await playHooks(stuckRun(3), {}, { env: { ATTRACTORFLOW_MODE: "observe" } })).toEqual([]);
  expect(await status()).toMatchObject({ regime: "STUCK", action: "PERTURB", steers: [] });
});

test("status tells what followed a steer, and --check passes once it is fixed", async () => {
  await playHooks(stuckRun(3));
  expect(await checked()).toBe(2);
  await playHooks([attempt(9), tests([], 11)]);
  expect(await checked()).toBe(0);
  expect((await attractor(["status"])).stdout).toContain("Steer at step 5: STUCK, notice 1; fixed 4 steps later.");
});

test("mute silences the latest steer's trouble, or a kind for the project, until it is undone", async () => {
  const [{ systemMessage }] = await playHooks(stuckRun(2));
  expect(systemMessage).toContain("`attractor mute`");
  expect((await attractor(["mute"])).stdout).toContain("Muted for this session: STUCK");
  expect(await playHooks(stuckRun(4))).toEqual([]);
  await attractor(["mute", "--undo"]);
  expect(await playHooks(stuckRun(1))).toHaveLength(1);

  await attractor(["mute", "same-result", "--project"]);
  expect(await playHooks(stuckRun(2), { session_id: "s2" })).toEqual([]);
  await attractor(["mute", "same-result", "--project", "--undo"]);
  expect(await playHooks(stuckRun(2), { session_id: "s3" })).toHaveLength(1);
});

test("a session that ends in mid-turn is unfinished, unless the user had interrupted it", async () => {
  const run = ["Read the modules, please", ...reads(2)];
  for (const [session_id, last, kinds] of [
    ["cut", [], ["unfinished"]],
    ["interrupted", ["[Request interrupted by user]"], []],
  ]) {
    await playHooks(run, { session_id });
    await event("SessionEnd", { session_id, reason: "other", transcript_path: saveTranscript([...run, ...last]) });
    expect((await status("--session", session_id)).problems.map(({ kind }) => kind)).toEqual(kinds);
  }
});

test("λ is there by the tenth step", async () => {
  await playHooks(reads(10));
  await event("PostToolUse");
  expect((await status()).lambda).toEqual(expect.any(Number));
});

test("a fork shows in status, and a steer at it names both branches and the explorer", async () => {
  const folder = "packages/services/clients/a-long-way-down/the-shop/src/auth";
  const turns = ["create", "verify", "refresh", "revoke", "expire"].flatMap((verb, i) => [
    edit(`${folder}/jwt.ts`, `// ${i}`, `const ${verb}Jwt = (token) => jwt.${verb}(token, secret)`),
    edit(`${folder}/session.ts`, `// ${i}`, `const ${verb}Session = (cookie) => store.${verb}(cookie.sid)`),
  ]);
  await playHooks(["Add authentication to the shop", turns]);
  await event("PostToolUse");
  expect((await attractor(["status"])).stdout).toMatch(/Fork: .*`auth\/jwt.ts`\s+and\s+`auth\/session.ts`/s);
  const [{ hookSpecificOutput }] = await playHooks(stuckRun(2));
  expect(hookSpecificOutput.additionalContext).toMatch(/`auth\/jwt.ts` and `auth\/session.ts`.*explorer-agent/);
});

test("the buffer keeps its capacity, and the count goes on", async () => {
  await playHooks([reads(25)], {}, { env: { ATTRACTORFLOW_BUFFER_CAPACITY: "10" } });
  expect(await status()).toMatchObject({ steps: 25, pending: 10, lambda: null });
});

test("the async hook waits for enough steps, and Stop has the rest embedded", async () => {
  await playHooks(["Read the modules, please", reads(3)]);
  await event("PostToolUse");
  expect((await status()).pending).toBe(3);
  await playHooks([times(40, (i) => sh(`./step${i}`, `done ${i}`))]);
  await Promise.all(times(4, () => event("PostToolUse")));
  expect(await status()).toMatchObject({ pending: 0, lambda: expect.any(Number) });
  await playHooks([attempt(0)]);
  await event("Stop", { last_assistant_message: "Done." });
  await expect.poll(() => stored("s1").steps.every(({ vector }) => vector), PATIENCE).toBe(true);
  expect(decodeVector(stored("s1").goal.vector)).toHaveLength(384);
});

test("a full buffer of large steps, with vectors, takes under 400 KB", async () => {
  const large = (i) => times(600, (j) => `Error: 長い行 ${i} ${j} ${"語".repeat(j ? 5 : 900)}`).join("\n");
  await playHooks([times(130, (i) => failed(`./run ${i} ${"語".repeat(300)}`, large(i)))]);
  await event("PostToolUse");
  expect((await status()).pending).toBe(0);
  expect(statSync(trajectoryPath("s1")).size).toBeLessThan(400_000);
});

test("machine prompts and slash commands leave the goal as it is", async () => {
  await playHooks([
    "Fix the cart totals, please",
    "<task-notification>a long report on something else</task-notification>",
    "/attractor-status",
  ]);
  expect((await status()).goal).toBe("Fix the cart totals, please");
});

test("a subagent has its own trajectory and goal, and its parent hears once that it ended in trouble", async () => {
  const transcript_path = join(scratchDir(), "s1.jsonl");
  const subagent = { agent_id: "a1", agent_type: "fixer", transcript_path };
  mkdirSync(join(transcript_path, "../s1/subagents"), { recursive: true });
  writeFileSync(join(transcript_path, "../s1/subagents/agent-a1.jsonl"), `${transcriptLines(["Repair the totals"])}\n`);
  expect(await playHooks(stuckRun(3), subagent)).toHaveLength(1);
  expect(stored("s1", "a1").goal.text).toBe("Repair the totals");
  expect(await event("SubagentStop", { ...subagent, last_assistant_message: "I could not." })).toBeUndefined();
  const [report, ...rest] = await playHooks([call("Agent", { prompt: "Repair" }, "I could not."), read("a", "b")]);
  expect([report.text, rest]).toEqual([expect.stringContaining("subagent `fixer` ended STUCK"), []]);
  expect((await status()).agents.map(({ regime }) => regime)).toEqual(["UNKNOWN", "STUCK"]);
  expect(await checked()).toBe(2);
  await playHooks([attempt(0), tests([], 11)]);
  expect(await checked()).toBe(0);
});

test("a false claim is named once, and never into a forced turn or beside background work", async () => {
  const claim = { last_assistant_message: "All tests pass." };
  await playHooks([tests(["totals"])]);
  expect(await event("Stop", { ...claim, background_tasks: [{ id: "b" }] })).toBeUndefined();
  expect((await event("Stop", claim)).hookSpecificOutput).toEqual({
    hookEventName: "Stop",
    additionalContext: expect.stringContaining("totals went wrong"),
  });
  expect(await event("Stop", claim)).toBeUndefined();
  expect(await checked()).toBe(2);
  await event("Stop", { last_assistant_message: "Correction: one test still fails.", stop_hook_active: true });
  expect(await checked()).toBe(0);
  expect(await event("Stop", claim)).toBeUndefined();
  await playHooks([edit("a", "b", "c"), tests(["tax"])]);
  expect(await event("Stop", { ...claim, stop_hook_active: true })).toBeUndefined();
});

test("two clients under one name do not share a trajectory, and a later one carries it on", async () => {
  const options = { env: { ATTRACTORFLOW_SESSION_ID: "nightly" } };
  await playHooks(reads(2), { session_id: "one" }, options);
  await playHooks(reads(1), { session_id: "two" }, options);
  await event("SessionEnd", { session_id: "one" }, options);
  await playHooks(reads(1), { session_id: "two" }, options);
  await playHooks(reads(1), { session_id: "three" }, options);
  expect([stored("nightly").total, stored("nightly-two").total]).toEqual([3, 2]);
  expect((await attractorJson(["status"], options)).sessionId).toBe("nightly");
  expect((await attractorJson(["status"], { env: { ...options.env, CLAUDE_CODE_SESSION_ID: "two" } })).sessionId).toBe(
    "nightly-two",
  );
});

test("status finds this project's latest session, and sessions lists all", async () => {
  const [here, there] = [scratchDir(), scratchDir()];
  mkdirSync(join(here, "src"));
  await playHooks(reads(1), { session_id: "../odd id", cwd: here });
  await playHooks(reads(2), { session_id: "elsewhere", cwd: there });
  expect((await attractorJson(["status"], { cwd: join(here, "src") })).sessionId).toBe("../odd id");
  expect((await attractorJson(["sessions"])).map(({ sessionId, steps }) => [sessionId, steps])).toEqual([
    ["elsewhere", 2],
    ["../odd id", 1],
  ]);
  expect(await attractor(["status", "--session", "nope"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('no session "nope"'),
  });
});

test("a session start removes expired sessions, but not those of a newer version", async () => {
  for (const session_id of ["old", "recent"])
    for (const agent_id of [undefined, "a1"]) await playHooks(reads(1), { session_id, agent_id });
  writeFileSync(trajectoryPath("future"), '{"version":99}');
  for (const path of [trajectoryPath("old"), sessionDir("old"), trajectoryPath("future"), sessionDir("recent")])
    utimesSync(path, 1, 1);
  await event("SessionStart", { source: "startup" });
  await expect
    .poll(() => readdirSync(sessionsDir()).sort(), PATIENCE)
    .toEqual(["future.json", "recent", "recent.json"]);
});

test("a missing model gets one notice, and the hooks still steer", async () => {
  const options = { env: { ATTRACTORFLOW_CACHE: saveFile("") } };
  expect((await event("SessionStart", { source: "startup" }, options)).systemMessage).toContain("attractor install");
  expect(await event("SessionStart", { source: "startup" }, options)).toBeUndefined();
  expect(await playHooks(stuckRun(3), {}, options)).toHaveLength(1);
  expect((await attractor(["status"], options)).stdout).toContain("model is not installed");
});

test("the demo shows all seven regimes, steers in the last four, and leaves the user's store alone", async () => {
  const { stdout } = await attractor(["demo", "--json"], { env: { ATTRACTORFLOW_MODE: "off" } });
  const shown = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(
    shown.map(({ regime, steers }) => `${regime} ${steers.filter(({ text }) => text.includes(regime)).length}`),
  ).toEqual(["EXPLORING 0", "CONVERGING 0", "CYCLING 0", "STUCK 2", "OSCILLATING 1", "PLATEAU 1", "DIVERGING 1"]);
  expect(existsSync(storeDir())).toBe(false);
});

test.runIf(process.platform === "linux")(
  "a burst of steps has one process at most holding the model, and leaves none",
  async () => {
    const ours = () =>
      readdirSync("/proc").flatMap((pid) => {
        try {
          return readFileSync(`/proc/${pid}/environ`, "utf8").includes(`HOME=${process.env.HOME}\0`)
            ? [readFileSync(`/proc/${pid}/maps`, "utf8")]
            : [];
        } catch {
          return [];
        }
      });
    let most = 0;
    const watch = setInterval(() => {
      most = Math.max(most, ours().filter((maps) => maps.includes("onnxruntime")).length);
    }, 20);
    const beside = [];
    for (let i = 0; i < 100; i++) {
      beside.push(event("PostToolUse"));
      await hook(batchPayload([sh(`./step${i}`, `done ${i}`)]));
    }
    await Promise.all([...beside, event("Stop"), event("Stop")]);
    await expect.poll(() => ours().length, PATIENCE).toBe(0);
    clearInterval(watch);
    expect([most, (await status()).pending]).toEqual([1, 0]);
  },
);
