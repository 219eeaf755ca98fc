import { expect, test } from "vitest";
import { attempt, call, failed, play, stuckRun, tests, times, write } from "../support/runs";

const trace = (path) =>
  `Traceback (most recent call last):\n  File "${path}", line 31, in total\nTypeError: unhashable type: 'list'`;
const rounds = (path, run) => times(4, (i) => [attempt(i, path), run]);
const firstSteer = async (run, options) => (await play(run, options)).steers[0];

test.each([
  [
    "an installed package",
    "`/venv/lib/site-packages/shop/money.py`",
    rounds("shop/money.py", failed("python main.py", trace("/venv/lib/site-packages/shop/money.py"))),
  ],
  [
    "another work tree",
    "`/trees/2/shop/money.py`",
    rounds("shop/money.py", failed("python main.py", trace("/trees/2/shop/money.py"))),
  ],
  [
    "a stale build",
    "the built file `dist/money.js`",
    rounds(
      "src/money.ts",
      failed("node dist/money.js", "TypeError: a is not iterable\n    at total (/app/dist/money.js:3:9)"),
    ),
  ],
  [
    "a missing program",
    "may not be installed",
    times(4, (i) => failed(`pytest -k a${i}`, "bash: pytest: command not found")),
  ],
  [
    "a file that has changed",
    "not what these edits assume",
    times(4, (i) => ({
      ...attempt(i),
      output: "<tool_use_error>String to replace not found in file.</tool_use_error>",
    })),
  ],
  [
    "a scratch script",
    "`app/repro.py`, which you wrote",
    [write("repro.py", "main()"), ...rounds("repro.py", failed("python repro.py", trace("/app/repro.py")))],
  ],
  [
    "a time limit",
    "A time limit is what stops it",
    times(4, () => call("Bash", { command: "npm run e2e" }, "Exit code 143\nCommand timed out after 2m 0s", true)),
  ],
])("a steer names %s", async (_, words, run) => {
  expect((await firstSteer(run)).text).toContain(words);
});

test.each([
  ["the edited file itself", "shop/money.py", "/app/shop/money.py"],
  ["a dependency's file of a common name", "src/index.ts", "/app/node_modules/left-pad/src/index.ts"],
])("%s is not another copy", async (_, edited, ran) => {
  expect((await firstSteer(rounds(edited, failed("./main", trace(ran))))).text).not.toContain("copy");
});

test("what got past a known trap is told at the failure's second appearance, and for no other failure", async () => {
  const [{ failure }] = (await play([tests(["totals"])])).trajectory.steps;
  const traps = [{ errors: failure.errors, remedy: "Earlier sessions ran `npm run migrate`." }];
  expect(await firstSteer(stuckRun(1), { traps })).toMatchObject({ step: 3, text: expect.stringContaining("migrate") });
  expect(await firstSteer([tests(["tax"]), attempt(0), tests(["tax"])], { traps })).toBeUndefined();
});
