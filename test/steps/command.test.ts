import fc from "fast-check";
import { expect, test } from "vitest";
import { humanText } from "../../src/clients/claude-code/prompts";
import { isFollowUp, newGoal } from "../../src/detection/goal";
import { parseShell } from "../../src/steps/input/shell";
import { readCall } from "../../src/steps/read-call";

const FIRST = { n: 1, batch: 1, at: 1, earlier: [], folders: { before: "/app", after: "/app" } };

function factsOf(tool, input, output = "") {
  const { checks, edits, changes = false, ...step } = readCall({ id: "t", tool, input, output }, FIRST);
  return { ...step, changes, check: checks?.[0].kind, edited: edits?.map(({ path }) => path).join(), edits };
}

test.each([
  [
    'cd "my app" && CI=1 timeout 60 npm test 2>&1 | tail -5',
    { kind: "run", check: "test", folder: "/app/my app", changes: false },
  ],
  ["bash -lc 'cd api && go test ./...'", { check: "test", folder: "/app/api" }],
  ["./node_modules/.bin/tsc --noEmit", { check: "build", outcome: "ok" }],
  ["ruff check src/tests/", { check: "lint" }],
  ["git commit -m 'add a test'", { kind: "run", check: undefined }],
  [
    'git commit -m "$(cat <<\'END\'\nSay "a => b" in it\nEND\n)"',
    { label: 'git commit -m "Say \\"a => b\\" in it"', changes: false },
  ],
  ["createdb test", { check: undefined, outcome: "unknown" }],
  ["python test_total.py", { outcome: "unknown" }],
  ["pytest --help", { check: undefined }],
  ["npm install vitest", { check: undefined, changes: true }],
  ["sed -n 1,20p a.py | grep def", { kind: "read", changes: false }],
  ["rg -n 'a|b' src", { kind: "search" }],
  ["find . -name '*.go'", { kind: "search" }],
  ["cat > a.sh <<'END'\nnpm test && rm x\nEND", { kind: "edit", edited: "/app/a.sh", check: undefined }],
  ["cat <<END > a.py\nprint(1)\nEND\npython a.py", { kind: "run", label: "python a.py", changes: true }],
  ["python -c \"open('a.py', 'w').write('test')\"", { edited: "/app/a.py", check: undefined }],
  ["rm -rf .pytest_cache && pytest > /tmp/out.txt", { changes: false, check: "test" }],
  ["git checkout a.py", { kind: "edit", edited: "/app/a.py" }],
  ["docker ps --format json", { changes: false }],
  ["cargo fmt", { changes: true }],
  ["cargo fmt --check", { changes: false }],
  ["sleep 5; tail app.log", { kind: "read", waits: true }],
  ["echo ready # npm test", { kind: "idle" }],
])("%j", (command, expected) => {
  expect(factsOf("Bash", { command })).toMatchObject(expected);
});

test.each([
  ["edit_file", { path: "a.py", old_str: "one()", new_str: "two()" }],
  ["MultiEdit", { file_path: "/app/a.py", edits: [{ old_string: "one()", new_string: "two()" }] }],
  ["apply_patch", { input: "*** Begin Patch\n*** Update File: a.py\n@@\n-one()\n+two()\n*** End Patch" }],
  ["Bash", { command: "git apply <<'END'\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-one()\n+two()\nEND" }],
  ["Bash", { command: "sed -i 's/one()/two()/' a.py" }],
  ["shell", { command: ["sh", "-c", "perl -pi -e 's/one\\(\\)/two()/' a.py"] }],
  ["PowerShell", { command: "(Get-Content a.py) -replace 'one()','two()' | Set-Content a.py" }],
])("an edit is the same edit when %s makes it: %j", (tool, input) => {
  const { edits } = factsOf("Edit", { file_path: "/app/a.py", old_string: "one()", new_string: "two()" });
  expect(factsOf(tool, input).edits).toEqual(edits);
});

test("a check is its command, its folder and its variables", () => {
  const keyOf = (command) => readCall({ id: "t", tool: "Bash", input: { command }, output: "" }, FIRST).checks[0].key;
  const others = ["cd api && pytest", "DB=mysql pytest", "pytest tests/a.py"];
  expect(new Set(["pytest", ...others].map(keyOf)).size).toBe(4);
  expect(new Set(["pytest", "CI=1 python -m pytest -q | tail", "cd /app; pytest"].map(keyOf)).size).toBe(1);
});

test("an output has the same result with colours, CRLF and blank lines", () => {
  const lines = fc.array(fc.stringMatching(/^[ -~]{1,30}$/), { minLength: 2 });
  fc.assert(
    fc.property(lines, (given) => {
      const read = (output) => factsOf("Bash", { command: "./run" }, output);
      expect(read(given.map((line) => `\u001b[31m${line}\u001b[0m`).join("\r\n\r\n"))).toEqual(read(given.join("\n")));
    }),
    { seed: 3 },
  );
});

test("quoted words come back whole, whatever they hold", () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab |;&<>#"$()\n'), minLength: 1 });
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      expect(parseShell(words.map((each) => `'${each}'`).join(" "))).toMatchObject([[{ words }]]);
    }),
    { seed: 4 },
  );
});

test("any call becomes a small step that can be stored and read back", () => {
  const bits = fc.constantFrom(
    "FAIL ",
    "error: ",
    "3 failed",
    "9e999 passed",
    "Tests run: ",
    "\n",
    "'",
    '"',
    "<<",
    "|",
    "sed -i s/",
    "accuracy: ",
    "1",
    "\\",
    "\0",
    "\ud800",
    "Exit code 1",
  );
  const text = fc.array(fc.oneof(bits, fc.string()), { maxLength: 40 }).map((pieces) => pieces.join(""));
  const input = fc.dictionary(
    fc.constantFrom("command", "file_path", "edits", "pattern", "input", "old_string"),
    fc.oneof(text, fc.jsonValue()),
  );
  const call = fc.record({
    id: text,
    tool: fc.constantFrom("Bash", "Edit", "Read", "Grep", "apply_patch", "mcp__a__b", ""),
    input,
    output: text,
    status: fc.constantFrom(undefined, "failed", "refused", "interrupted"),
  });
  fc.assert(
    fc.property(call, (each) => {
      const stored = JSON.stringify(readCall(each, { ...FIRST, goal: { text: "accuracy above 0.9", expected: [] } }));
      // JSON has null in place of a number that is not finite.
      expect(stored).not.toMatch(/"\w+":null[,}]/);
      expect(stored.length).toBeLessThan(4000);
    }),
    { seed: 5, numRuns: 2000 },
  );
});

test.each([
  ["continue", true],
  ["Yes, please go ahead with that plan", true],
  ["The login page is still broken for admins", true],
  ["That didn't work, I get the same error", true],
  ["続けて", true],
  ["/review the last commit for me", true],
  ["Add a dark theme to the settings page", false],
  ["設定ページにダークテーマを追加して", false],
  ["/srv/app/main.py needs type hints", false],
])("follow-up: %j is %s", (prompt, expected) => {
  expect(isFollowUp(prompt)).toBe(expected);
});

test("prompts that the client made are nobody's words", () => {
  expect(humanText("<task-notification>done</task-notification>")).toBeUndefined();
  expect(humanText("<ide_opened_file>a.ts</ide_opened_file>")).toBeUndefined();
  expect(humanText("<system-reminder>x</system-reminder> Fix it")).toBe("Fix it");
  expect(
    humanText("<command-message>a</command-message><command-name>/a</command-name><command-args>b</command-args>"),
  ).toBe("/a b");
});

test("a request for repetition is told from a report of it", () => {
  expect(
    ["Run it 12 times", "try five more times", "It crashed 3 times today"].map((text) => newGoal(text, 1, 1).repeats),
  ).toEqual([12, 5, 0]);
});
