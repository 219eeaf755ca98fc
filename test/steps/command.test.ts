import fc from "fast-check";
import { expect, test } from "vitest";
import { describeCommand } from "../../src/steps/input/command";
import { parseShell } from "../../src/steps/input/shell";
import { humanText, isFollowUp, repeatsAsked } from "../../src/steps/prompts";
import { readCall } from "../../src/steps/read-call";
import { isStep } from "../../src/steps/step";

test.each([
  [
    'cd "my app" && CI=1 timeout 60 npm test 2>&1 | tail -5',
    { kind: "run", label: "npm test", check: "test", filtered: true, changes: false },
  ],
  ["./node_modules/.bin/tsc --noEmit", { check: "build", filtered: false }],
  ["ruff check src/tests/", { check: "lint" }],
  ["git commit -m 'add a test'", { kind: "run", check: undefined }],
  ["pytest --help", { check: undefined }],
  ["npm install vitest", { check: undefined, installs: true }],
  ["sed -n 1,20p a.py | grep def", { kind: "read", changes: false }],
  ["rg -n 'a|b' src", { kind: "search", query: "a|b" }],
  ["find . -name '*.go'", { kind: "search", query: "*.go" }],
  ["sed -i 's/one/two/' a.py", { kind: "edit", file: "a.py", edit: { before: "one", after: "two" } }],
  ["cat > a.sh <<'END'\nnpm test && rm x\nEND", { kind: "edit", file: "a.sh", check: undefined }],
  ["cat <<END > a.py\nprint(1)\nEND\npython a.py", { kind: "run", label: "python a.py", changes: true }],
  ["python -c \"open('a', 'w').write('test')\"", { inline: true, changes: true, check: undefined }],
  ["rm -rf .pytest_cache && pytest > /tmp/out.txt", { changes: false, check: "test" }],
  ["git -C app checkout a.py", { kind: "edit" }],
  ["docker ps --format json", { changes: false }],
  ["cargo fmt", { changes: true }],
  ["cargo fmt --check", { changes: false }],
  ["sleep 5; tail app.log", { kind: "read", waits: true }],
  ["echo ready # npm test", { kind: "idle" }],
])("%j", (command, expected) => {
  expect(describeCommand(command)).toMatchObject(expected);
});

test("quoted words come back whole, whatever they hold", () => {
  const word = fc.string({ unit: fc.constantFrom(...'ab |;&<>#"$()\n'), minLength: 1 });
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }), (words) => {
      expect(parseShell(words.map((each) => `'${each}'`).join(" "))).toEqual([[{ words }]]);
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
    output: fc.option(text),
    flagged: fc.boolean(),
  });
  fc.assert(
    fc.property(call, (each) => {
      const stored = JSON.stringify(readCall(each, { n: 1, batch: 1, at: 1, seen: [], goal: "accuracy above 0.9" }));
      expect(isStep(JSON.parse(stored))).toBe(true);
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
  expect(["Run it 12 times", "try five more times", "It crashed 3 times today"].map(repeatsAsked)).toEqual([12, 5, 0]);
});
