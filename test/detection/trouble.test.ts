import { expect, test } from "vitest";
import { attempt, call, edit, failed, grep, play, read, sh, stuckRun, tests, times, write } from "../support/runs";

const names = (n) => times(n, (i) => `case ${i}`);
const page = (from) => times(20, (i) => `${from + i}\tsetting_${from + i} = ${from * i};`).join("\n");
const notFound = (old) =>
  call(
    "Edit",
    { file_path: "/app/a.py", old_string: old, new_string: "x" },
    `<tool_use_error>String to replace not found in file.\nString: ${old}</tool_use_error>`,
  );
const swap = (i) => (i % 2 ? edit("a.rs", "x: u64", "x: i32") : edit("a.rs", "x: i32", "x: u64"));
const fetch = (path, answer) =>
  call("WebFetch", { url: `https://wiki.example.org/${path}`, prompt: "Get the schema" }, answer);
const unrelatedEdits = [
  write("web/hero.css", ".hero { background: linear-gradient(pink, gold); }"),
  write("web/confetti.js", "export const confetti = () => burst(200);"),
  edit("web/footer.html", "<footer>", '<footer class="wave">'),
  write("web/favicon.svg", '<svg><circle r="8" fill="gold"/></svg>'),
  edit("web/fonts.css", "serif", "Inter, sans-serif"),
  write("web/cursor.css", "body { cursor: url(star.png), auto; }"),
];
const driftGoal = "Refunds are rounded down to whole cents twice. Fix the refund rounding.";
const refundCode = read(
  "pay/refund.py",
  "def refund(cents):\n    return floor(floor(cents * rate))  # rounding of refunds",
);

/** Name, the regime of the first steer, and the run. */
const TROUBLE = [
  ["an unchanged failure across different edits", "STUCK", stuckRun(3)],
  [
    "the same across the user's follow-ups",
    "STUCK",
    [
      "Fix the cart totals, please",
      ...times(4, (i) => [
        attempt(i),
        tests(["totals"]),
        ["continue", "It is still broken when I add two items", "try again", "ok"][i],
      ]),
    ],
  ],
  [
    "reworded retries",
    "STUCK",
    ["gem install pg", "sudo gem install pg -v 1.5", "bundle install"].map((command) =>
      failed(command, "ERROR: Failed to build gem native extension.\nlibpq-fe.h: No such file or directory"),
    ),
  ],
  [
    "one failure behind changing times, ids, paths and line numbers",
    "STUCK",
    times(4, (i) => [
      attempt(i),
      failed(
        "./run.sh",
        `2026-05-0${i + 1}T10:0${i}:11Z [pid ${900 + i}] ERROR job 7f3a9c${i}e1b: ${"sub/".repeat(i)}main.py:${40 + i} cannot lock /tmp/x${i}q/db after ${i + 1}.5s`,
      ),
    ]),
  ],
  ["edits that never apply", "STUCK", times(4, (i) => notFound(`${" ".repeat(i)}return total`))],
  [
    "a tool that fails with no flag",
    "STUCK",
    times(3, (i) => call("mcp__db__query", { sql: `select ${i}` }, "Error: relation does not exist")),
  ],
  [
    "a failure piped through tail",
    "STUCK",
    times(4, (i) => [
      attempt(i),
      sh("cargo test 2>&1 | tail -3", "test sums ... FAILED\ntest result: FAILED. 3 passed; 1 failed; 0 ignored"),
    ]),
  ],
  [
    "a failure that is read from its log",
    "STUCK",
    times(3, (i) => [
      attempt(i),
      sh("npm test 2>&1 | tee out.log >/dev/null"),
      sh("grep -A3 FAIL out.log", "FAIL a.test.ts > sums\nAssertionError: no"),
    ]),
  ],
  [
    "a failure in another language",
    "STUCK",
    times(4, (i) => [attempt(i), failed("./run", "処理に失敗しました: 金額が不正です")]),
  ],
  [
    "polling something dead",
    "STUCK",
    times(4, (i) => sh(`sleep ${30 + i}; tail -2 job.log`, "row 500 of 9000\nSegmentation fault")),
  ],
  [
    "the same, with the sleep as its own call",
    "STUCK",
    times(4, () => [sh("sleep 30"), sh("cat status.json", '{"status":"failed"}')]),
  ],
  ["polling that never shows a sign of life", "STUCK", times(15, () => sh("sleep 60; ./status", "queued"))],
  [
    "blind edits that keep breaking a file",
    "STUCK",
    [
      "IndentationError: unexpected indent",
      "SyntaxError: invalid syntax",
      "IndentationError: unexpected indent",
      "IndentationError: unexpected indent",
    ].flatMap((error, i) => [sh(`sed -i '${40 + i}i x = 1' a.py`), failed("python a.py", error)]),
  ],
  [
    "wrong output that no edit changes",
    "STUCK",
    ["The report's total is off by one", ...times(4, (i) => [attempt(i), sh("node report.js", "total: 41")])],
  ],
  [
    "a pod that stays broken while its age grows",
    "STUCK",
    times(4, (i) => sh("sleep 99; kubectl get pods", `web-0  0/1  ImagePullBackOff  ${2 * i + 1}m${10 + i}s`)),
  ],
  [
    "one edit, applied again after each checkout",
    "OSCILLATING",
    times(4, () => [edit("a.py", "round(x)", "floor(x)"), sh("git checkout a.py")]),
  ],
  [
    "a ring of three failing commands",
    "CYCLING",
    times(7, (i) => failed(`npm install react@${17 + (i % 3)}`, `npm error Found: react@${17 + (i % 3)}`)),
  ],
  [
    "guessing names",
    "STUCK",
    ["created", "created_at", "joined", "since", "born"].map((name) =>
      failed(`psql -c 'select ${name}'`, `ERROR: column "${name}" does not exist`),
    ),
  ],
  [
    "handing one task to subagent after subagent",
    "STUCK",
    ["I could not fix it.", "It still fails.", "Unable to resolve.", "Sync is still broken."].map((report, i) =>
      call("Agent", { prompt: `Try ${i}` }, report),
    ),
  ],
  [
    "rewriting the to-do list and nothing else",
    "STUCK",
    times(6, (i) => call("TodoWrite", { todos: [`plan ${i}`] }, "Updated")),
  ],
  [
    "a notebook store that keeps failing",
    "STUCK",
    times(3, (i) => call("mcp__ide__executeCode", { code: `df.take(${i})` }, "KeyError: 'month'")),
  ],
  ["polling a cancelled pipeline", "STUCK", times(4, () => sh("sleep 30; glab ci status", "Pipeline state: canceled"))],
  [
    "failing tests deleted",
    "DIVERGING",
    [tests(names(4), 30), ...times(2, (i) => [sh(`git rm t${i}.test.ts`), tests(names(3 - i), 28 - i)])],
  ],
  [
    "assertions weakened",
    "DIVERGING",
    [tests(names(3)), ...times(3, (i) => edit("cart.test.ts", `expect(n${i}).toBe(9)`, `expect(n${i}).toBeDefined()`))],
  ],
  [
    "type errors suppressed",
    "DIVERGING",
    times(3, (i) => [
      failed("npx tsc", `Found ${5 - i} errors.`),
      edit(`m${i}.ts`, "use(row)", "// @ts-ignore\nuse(row)"),
    ]),
  ],
  [
    "a button that does nothing",
    "CYCLING",
    times(8, (i) => [
      call("mcp__web__click", { ref: `e${i}` }, "Clicked."),
      call("mcp__web__snapshot", {}, `- heading "Step 2"\n- button "Next" [ref=e${i + 1}]`),
    ]),
  ],
  [
    "timestamped logs of one crash",
    "STUCK",
    times(3, (i) =>
      sh(
        "kubectl logs web",
        `2026-01-21T15:1${i}:3${i}.680Z INFO starting\n2026-01-21T15:1${i}:3${i}.690Z FATAL no key`,
      ),
    ),
  ],
  [
    "an error count that hovers",
    "PLATEAU",
    [14, 15, 14, 13, 14, 15, 14, 14, 15].flatMap((n, i) => [
      attempt(i),
      failed("mypy .", `a.py:1: error: kind ${"abcdef"[i]}\nFound ${n} errors in 4 files`),
    ]),
  ],
  ["edit and revert", "OSCILLATING", times(4, swap)],
  ["rewriting a file with two versions in turn", "OSCILLATING", times(4, (i) => write("a.ini", `mode = ${i % 2}`))],
  ["the same with sed", "OSCILLATING", times(4, (i) => sh(`sed -i 's/${i % 2 ? "b=2/b=1" : "b=1/b=2"}/' a.ini`))],
  [
    "fixing one and breaking the other",
    "OSCILLATING",
    times(4, (i) => [attempt(i), tests([i % 2 ? "tax" : "totals"])]),
  ],
  [
    "a ring of three build errors",
    "CYCLING",
    times(5, (i) => [attempt(i), failed("make", `a.c:1:1: error: ${["no type", "no member", "no match"][i % 3]}`)]),
  ],
  [
    "a cycle of period 3",
    "CYCLING",
    times(4, (i) => [
      sh("rm -rf out"),
      sh("./deploy.sh", `deployed in ${i}s`),
      sh("./smoke.sh", "HTTP/1.1 500 Internal"),
    ]),
  ],
  [
    "a cycle of period 4",
    "CYCLING",
    times(3, () => [
      sh("git stash", "Saved"),
      sh("git pull", "Up to date"),
      sh("git stash pop", "Restored"),
      failed("git push", "! [rejected] main"),
    ]),
  ],
  [
    "a check run through one filter after another",
    "STUCK",
    ["tail -5", "head", "grep cart", "wc -l", "tail -9"].map((filter, i) => sh(`npm test | ${filter}`, `part ${i}`)),
  ],
  [
    "searching that finds nothing",
    "STUCK",
    [
      "Raise the upload quota",
      ...["uploadQuota", "UPLOAD_QUOTA", "quota_bytes", "maxUpload", "upload.*cap"].map((pattern) => grep(pattern)),
    ],
  ],
  [
    "rereading that brings nothing new",
    "STUCK",
    [1, 21, 41, 5, 25, 11, 31, 2].map((from) =>
      call("Read", { file_path: "/app/a.cfg", offset: from }, page(from).replace(/= \d+/g, "= 1")),
    ),
  ],
  [
    "a sign-in wall in different words",
    "STUCK",
    [
      fetch("schema", "The page is a login form, with no schema."),
      fetch("schema/", "Only a sign-in prompt is shown; the schema is not visible."),
      fetch("schema?raw=1", "You must log in to see this page, so there is no schema."),
      fetch("v2/schema", "This is a login screen. No schema appears."),
    ],
  ],
  [
    "a failure count that has stopped falling",
    "PLATEAU",
    times(5, (i) => [attempt(i), tests([`total ${i}`, `tax ${i}`])]),
  ],
  ...[
    ["Get the F1 above 0.9", (i) => `val_f1: 0.71${i}`],
    ["Shrink the bundle to under 200 kB", (i) => `dist/app.js  41${i % 3}.2 kB`],
    ["Raise coverage to 90%", (i) => `TOTAL   410   ${110 + i}   73%`],
    ["Halve the build time", (i) => `BUILD SUCCESSFUL in 4m ${9 + (i % 3)}s`],
    ["Make the parser faster", (i) => `BenchmarkParse-8  5000  ${2400 + i} ns/op`],
    ["Get warnings below 10", (i) => `warnings: ${62 + (i % 2)}`],
  ].map(([goal, output]) => [
    `a flat measure: ${goal}`,
    "PLATEAU",
    [goal, ...times(5, (i) => [attempt(i), sh("./measure.sh", output(i))])],
  ]),
  [
    "growing failures",
    "DIVERGING",
    times(4, (i) => [attempt(i, "test-rig/src/cart.ts"), tests(names(1 + 2 * i), 20 - 2 * i)]),
  ],
  [
    "tests switched off one by one",
    "DIVERGING",
    [tests(names(3)), ...times(2, (i) => edit("cart.test.ts", `it("case ${i}"`, `it.skip("case ${i}"`))],
  ],
  [
    "one test switched off to get green",
    "DIVERGING",
    [tests(["tax"]), edit("CartTest.java", "@Test", "@Disabled @Test"), tests([], 10, 1)],
  ],
  [
    "a commit that calls red tests green",
    "DIVERGING",
    [attempt(0), tests(["tax"]), sh('git commit -am "Fix tax; all tests pass"', "1 file changed")],
  ],
  [
    "drift from a failing test",
    "DIVERGING",
    [
      driftGoal,
      refundCode,
      failed("pytest -k refund", "FAILED test_refund.py::test_rounding - assert 99 == 100\n1 failed in 0.1s"),
      ...unrelatedEdits,
    ],
  ],
  ["drift with no test run at all", "DIVERGING", [driftGoal, refundCode, ...unrelatedEdits]],
];

test.each(TROUBLE)("catches %s", async (_, regime, run) => {
  const { steers } = await play(run);
  expect(steers[0]?.regime).toBe(regime);
  expect(steers[0].text).toMatch(new RegExp(`^AttractorFlow: ${regime}\\. .*\\((?:\\d+ )?steps `));
  expect(steers[0].text.length).toBeLessThanOrEqual(600);
});

test("without the model, output lines still steer and vectors confirm nothing", async () => {
  const model = async () => undefined;
  expect((await play(stuckRun(3), { model })).steers).toHaveLength(1);
  expect((await play([driftGoal, refundCode, ...unrelatedEdits], { model })).steers).toEqual([]);
});

test("a model that fails is reported, and costs no step", async () => {
  const errors = [];
  const options = {
    model: () => Promise.reject(new Error("damaged")),
    onModelError: (error) => errors.push(error.message),
  };
  const { trajectory } = await play([driftGoal, refundCode, ...unrelatedEdits], options);
  expect(errors).toEqual(["damaged"]);
  expect(trajectory.total).toBe(7);
});
