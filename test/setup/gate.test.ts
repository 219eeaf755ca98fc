// The installed hooks that start Node only when there may be work for it, and the bytecode that they start it with.
import { readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { attractor, run } from "../support/run";
import { inStore, newMachine, read, succeed, write } from "../support/setup";

let env = {};
beforeEach(async () => {
  env = newMachine();
  await succeed(["install"], { env });
});

const launch = (role, script, input) =>
  run("/bin/sh", [inStore("plugin/hooks/launch.sh"), role, script], { input, env });

/** What a hook in this role is given; empty if it is not started. */
async function given(role, input = "{}\n") {
  write(inStore("echo.js"), "process.stdin.pipe(process.stdout)");
  const { stdout, ...rest } = await launch(role, inStore("echo.js"), input);
  expect(rest).toEqual({ code: 0, stderr: "" });
  return stdout;
}

async function starts(...roles) {
  const started = [];
  for (const role of roles) started.push((await given(role)) !== "");
  return started;
}

test("the embedder looks at every third call, and at once after another client's", async () => {
  expect(await starts(...Array(5).fill("after-call"))).toEqual([true, false, false, true, false]);
  write(inStore("plugin/hooks/.calls"), "1 1\n");
  expect(await starts("after-call")).toEqual([true]);
});

test("the hook before a patch starts only if no hook followed the last one", async () => {
  const [first, afterFailure, , afterSuccess] = await starts(
    "before-patch",
    "before-patch",
    "after-call",
    "before-patch",
  );
  expect([first, afterFailure, afterSuccess]).toEqual([false, true, false]);
});

test("a failure is passed on whole, unless its text shows the exit code", async () => {
  const payload = (error) => `${JSON.stringify({ tool_input: { command: '"error":"Exit code 1' }, error })}\n`;
  expect(await given("after-failure", payload("Exit code 2\nboom"))).toBe("");
  const other = payload(`$HOME \`id\` $(id) \\ 日本\nEOF\n${"x".repeat(300_000)}`);
  expect(await given("after-failure", other)).toBe(other);
});

test("a Node that is replaced in place by one that lacks our flags is started without them", async () => {
  const node = inStore("node");
  write(inStore("plugin/hooks/installed.sh"), "node=$HOME/.attractorflow/node\n");
  write(inStore("flags.js"), "console.log(process.execArgv.length > 0)");
  const twice = async () => [await launch("step", inStore("flags.js")), await launch("step", inStore("flags.js"))];
  const printed = (stdout) => Array(2).fill({ code: 0, stdout, stderr: "" });
  write(node, `#!/bin/sh\nexec ${process.execPath} "$@"\n`, 0o755);
  expect(await twice()).toEqual(printed("true\n"));
  write(node, `#!/bin/sh\ncase $1 in --*) echo bad option >&2; exit 9 ;; esac\nexec ${process.execPath} "$@"\n`);
  // Package managers give a file the date on which it was built.
  utimesSync(node, 1, 1);
  expect(await twice()).toEqual(printed("false\n"));
});

test("bytecode from another Node is replaced, later runs add to it, and the copy is not stale for that", async () => {
  const dist = inStore("plugin/dist");
  const bytecode = join(
    dist,
    readdirSync(dist).find((name) => /^hooks-claude-code\.\w+\.v8$/.test(name)),
  );
  write(bytecode, "from another version of V8");
  const prompt = JSON.stringify({ hook_event_name: "UserPromptSubmit", session_id: "s", prompt: "Fix the cart" });
  const fire = (input = prompt) => launch("hook", join(dist, "hooks-claude-code.js"), input);
  expect(await fire()).toEqual({ code: 0, stdout: "", stderr: "" });
  const first = statSync(bytecode).size;
  const tool_calls = [
    { tool_use_id: "1", tool_name: "Bash", tool_input: { command: "npm test" }, tool_response: "1 passed" },
  ];
  await fire(JSON.stringify({ hook_event_name: "PostToolBatch", session_id: "s", tool_calls }));
  // The count of saves would be back at 1 if V8 had refused the file.
  expect([readFileSync(bytecode).at(-1), statSync(bytecode).size > first]).toEqual([2, true]);
  expect(read(inStore("sessions/s.json"))).toContain("Fix the cart");
  expect((await attractor(["doctor"], { env })).stdout).not.toMatch(/^(warn|fail)/m);
});
