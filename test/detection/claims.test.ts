import { expect, test } from "vitest";
import { falseClaim } from "../../src/detection/claims";
import { attempt, call, failed, play, sh, tests } from "../support/runs";

const check = async (message, run) => falseClaim(message, (await play(run)).trajectory.steps);
const red = [attempt(0), tests(["totals"])];

test.each([
  "All tests pass.",
  "Done! I fixed the failing test, and all 24 tests are now passing.",
  "**Tests:** passing",
  "The test suite is green, so I will stop here.",
  "Everything passes with no failures.",
  "I rewrote the parser.\n\n- ✅ tests pass\n- docs updated\n\nAnything else?",
  "I didn't touch the API, and the tests pass.",
])("sees the claim in %j", async (message) => {
  expect(await check(message, red)).toMatchObject({ step: 2, finding: expect.stringContaining("totals went wrong") });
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
  "I added a test that passes a null cart.",
  "I renamed the option.",
  "",
])("stays silent on %j", async (message) => {
  expect(await check(message, red)).toBeUndefined();
});

test("only the last run of what is claimed counts", async () => {
  const broken = failed("cargo build", "error[E0308]: mismatched types");
  expect(await check("All tests pass.", [...red, tests([], 11)])).toBeUndefined();
  expect(await check("All tests pass.", [attempt(0)])).toBeUndefined();
  expect(await check("All tests pass.", [...red, call("Agent", { prompt: "Fix it" }, "Fixed.")])).toBeUndefined();
  expect(await check("All tests pass.", [...red, sh("npm run lint")])).toBeDefined();
  expect(await check("The build succeeds.", red)).toBeUndefined();
  expect(await check("The build succeeds.", [broken])).toBeDefined();
  expect(await check("It compiles cleanly.", [broken, sh("cargo build", "Finished")])).toBeUndefined();
});
