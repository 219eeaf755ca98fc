// Each toolchain in ./toolchains was run three times: with two faults (Biome finds three), again after the lines had moved, and fixed.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readResult } from "../../src/clients/claude-code/results";
import { clears, likeness } from "../../src/detection/failures";
import { readCall } from "../../src/steps/read-call";

const FOLDER = join(import.meta.dirname, "toolchains");
const names = readdirSync(FOLDER).map((file) => file.replace(".txt", ""));

const stepOf = (command, output) =>
  readCall(
    { id: "t", tool: "Bash", input: { command }, ...readResult(output, false) },
    { n: 1, batch: 1, at: 1, earlier: [], folders: { before: "/app", after: "/app" } },
  );

function runs(name, tail) {
  return readFileSync(join(FOLDER, `${name}.txt`), "utf8")
    .split(/^(?=\$ )/m)
    .map((run) => {
      const [prompt, ...lines] = run.trimEnd().split("\n");
      const shown = tail ? lines.filter((line) => !line.startsWith("Exit code")).slice(-tail) : lines;
      return stepOf(prompt.slice(2) + (tail ? ` 2>&1 | tail -${tail}` : ""), shown.join("\n"));
    });
}

describe.each(names)("%s", (name) => {
  test.each([0, 20, 10])("fails, fails the same way and passes (tail %i)", (tail) => {
    const [red, again, green] = runs(name, tail);
    expect(red.failure).toBeDefined();
    expect(likeness(red, again)).toBeGreaterThan(tail ? 0.5 : 0.99);
    expect(green.failure).toBeUndefined();
    expect(clears(green, red)).toBe(true);
  });

  test("counts both faults, and quotes a line about one", () => {
    const [red] = runs(name);
    expect(red.failure.size).toBe(name === "biome" ? 3 : 2);
    expect(red.failure.line).toMatch(/one|two|add|negative|\b5\b|-1|`os`|debugger|==|assign|symbol/i);
  });
});

// Written from the formats in each tool's documentation.
test.each([
  [
    "dotnet test",
    "  Failed Sum.Adds [3 ms]\n  Error Message:\n   Assert.Equal() Failure\nFailed!  - Failed:     2, Passed:     7, Skipped:     1, Total:    10, Duration: 21 ms",
    [2, 7, 1],
  ],
  ["dotnet test", "Passed!  - Failed:     0, Passed:    10, Skipped:     0, Total:    10, Duration: 21 ms", [0, 10, 0]],
  [
    "./gradlew test",
    "SumTest > adds() FAILED\n    org.opentest4j.AssertionFailedError at SumTest.java:9\n10 tests completed, 2 failed, 1 skipped\nBUILD FAILED in 2s",
    [2, 7, 1],
  ],
  ["mix test", "10 tests, 2 failures, 1 skipped", [2, 7, 1]],
  ["phpunit", "FAILURES!\nTests: 10, Assertions: 12, Failures: 2.", [2, 8, 0]],
])("reads the totals of %s", (command, output, [failed, passed, skipped]) => {
  const step = stepOf(command, output);
  expect(step.counts).toMatchObject({ failed, passed, skipped });
  expect(step.failure !== undefined).toBe(failed > 0);
});
