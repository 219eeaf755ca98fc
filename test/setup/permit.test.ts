import { execFileSync } from "node:child_process";
import { join } from "node:path";
import fc from "fast-check";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { isPermitted, permit } from "../../src/setup/claude-code/permit";
import { fireHooks } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";
import { read, snapshot, write } from "../support/setup";

test.each([
  "attractor regime",
  "attractor regime --agent a1b2 --json 2>&1",
  "attractor perturb --magnitude=0.8",
  "attractor checkpoints",
  `attractor record "it's the cache; not the key" --goal 'make $PATH work'`,
])("allows %s", (command) => expect(isPermitted(command)).toBe(true));

test.each([
  "attractor restore 1 --yes",
  "attractor uninstall",
  "attractor install",
  "attractor mode off",
  "attractor memory forget",
  "attractor statusline",
  "attractor checkpoints --delete all",
  "attractor checkpoints '--delete' all",
  `attractor checkpoints ""--delete all`,
  "attractor portrait --html=page.html",
  "attractor regime && touch x",
  "attractor regime; touch x",
  "attractor regime | sh",
  "attractor regime\ntouch x",
  "attractor regime\n",
  "attractor regime > x",
  "attractor record < .env",
  'attractor record "$(touch x)"',
  'attractor record "`touch x`"',
  "attractor record $TOKEN",
  "attractor record *",
  "ATTRACTORFLOW_HOME=. attractor checkpoint",
  "./attractor regime",
])("leaves %j to the client", (command) => expect(isPermitted(command)).toBe(false));

test("whatever is allowed, a real shell reads as one call to attractor and nothing else", () => {
  const piece = fc.constantFrom(..." '\"\\$`;&|<>()\n#*~!{}a-=".split(""), " touch x", " 'a", ' "a', "a' ", 'a" ');
  const tails = fc.sample(fc.array(piece, { maxLength: 6 }), { seed: 3, numRuns: 40_000 });
  const allowed = [...new Set(tails.map((tail) => `attractor record ${tail.join("")}`))].filter((command) =>
    isPermitted(command),
  );
  expect(allowed.length).toBeGreaterThan(50);
  const cwd = scratchDir();
  const script = `set -e; attractor() { echo called; }\n${allowed.join("\n")}`;
  expect(execFileSync("bash", ["-c", script], { cwd, encoding: "utf8" })).toBe("called\n".repeat(allowed.length));
  expect(snapshot(cwd)).toEqual({});
});

test("every command that an agent or the skill is told to run is allowed, apart from the user's own", () => {
  const texts = globSync(".claude/{agents,skills}/**/*.md", { cwd: ROOT }).map((name) => read(join(ROOT, name)));
  const named = new Set(texts.flatMap((text) => text.match(/(?<=`)attractor [^`]+(?=`)/g) ?? []));
  expect([...named].filter((command) => !isPermitted(command))).toEqual(["attractor restore ID", "attractor mute"]);
});

test.each([
  "attractor regime --json",
  "attractor perturb --magnitude=0.8 2>&1",
  `attractor record "it's the cache; not the key" --goal 'größer machen'`,
])("allows %s in PowerShell", (command) => expect(isPermitted(command, "PowerShell")).toBe(true));

test.each([
  "attractor checkpoints x,--delete,all",
  "attractor checkpoints @options",
  "attractor checkpoints --% --delete all",
  "attractor record 'a&b'",
  "attractor record '%TOKEN%'",
  "attractor record 'a’; b ‘c'",
  `attractor record 'a" | b'`,
  "attractor record (b)",
  "attractor regime; b",
  "attractor restore 1",
])("leaves %j to the client in PowerShell", (command) => expect(isPermitted(command, "PowerShell")).toBe(false));

async function decision(tool_name, input, env) {
  const payload = { hook_event_name: "PreToolUse", tool_name, tool_input: { command: "attractor regime", ...input } };
  const [{ stdout }] = await fireHooks("PreToolUse", JSON.stringify(payload), { env });
  return stdout && JSON.parse(stdout).hookSpecificOutput.permissionDecision;
}

test("PowerShell is not allowed to run another program of our name", async () => {
  const PATH = scratchDir();
  expect(await decision("PowerShell", {}, { PATH })).toBe("allow");
  write(join(PATH, "attractor"), "#!/bin/sh\n", 0o755);
  expect(await decision("PowerShell", {}, { PATH })).toBe("");
});

test("the hook never allows leaving the sandbox, and is silent on bad input", async () => {
  expect(await decision("Bash")).toBe("allow");
  expect(await decision("Bash", { dangerouslyDisableSandbox: true })).toBe("");
  expect(await decision("Bash", { command: ["attractor regime"] })).toBe("");
  expect(await decision("constructor")).toBe("");
  for (const input of ["", "null", '{"tool_name":"Bash"']) {
    for (const result of await fireHooks("PreToolUse", input))
      expect(result).toEqual({ code: 0, stdout: "", stderr: "" });
  }
});

test.each(["attractor mute", "attractor mute weakened-tests --project", "cd app && attractor mute"])(
  "the user is asked before %s, whatever their rules allow",
  (command) => {
    const reply = permit(JSON.stringify({ tool_name: "Bash", tool_input: { command } }));
    expect(JSON.parse(reply).hookSpecificOutput.permissionDecision).toBe("ask");
  },
);
