import { expect, test } from "vitest";
import {
  attempt,
  batchOf,
  call,
  edit,
  failed,
  grep,
  play,
  read,
  sh,
  stuckRun,
  tests,
  times,
  write,
} from "../support/runs";

const names = (n) => times(n, (i) => `case ${i}`);
const redGreen = times(6, (i) => [attempt(i, "cart.test.ts"), tests(["new case"], i), attempt(i), tests([], i + 1)]);
const shrinking = times(6, (i) => [attempt(i), tests(names(6 - i), 10 + i)]);
const typeErrors = (n) => times(n, (i) => `src/m${i}.ts(3,1): error TS2304: Cannot find name 'old${i}'.`).join("\n");

test.each([
  ["red-green development", redGreen],
  [
    "red-green beside an old failure",
    times(6, (i) => [attempt(i, "cart.test.ts"), tests(["old", "new"], i), attempt(i), tests(["old"], i + 1)]),
  ],
  ["writing failing tests first", times(5, (i) => [attempt(i, "cart.test.ts"), tests(names(i + 1))])],
  ["failures that shrink", shrinking],
  ["compile errors fixed one at a time", times(8, (i) => [attempt(i), failed("npx tsc", typeErrors(12 - i))])],
  [
    "failures that change",
    times(6, (i) => [attempt(i), failed("cargo build", `error[E0${i}00]: problem ${"abcdef"[i]}`)]),
  ],
  [
    "errors that each fix uncovers",
    [1, 3, 6, 9].flatMap((n, i) => [
      attempt(i),
      failed("make", times(n, (j) => `s${i}.c:1:1: error: stage ${i} item ${j}`).join("\n")),
    ]),
  ],
  [
    "batch edits, each checked",
    times(15, (i) => [edit(`m${i}.go`, "ioutil.ReadAll", "io.ReadAll"), sh("go vet ./...")]),
  ],
  [
    "parallel edits that all miss",
    [
      times(5, (i) =>
        call(
          "Edit",
          { file_path: "/app/a.go", old_string: `${i}` },
          "<tool_use_error>File has not been read yet.</tool_use_error>",
        ),
      ),
    ],
  ],
  [
    "paging",
    times(15, (i) =>
      call(
        "Read",
        { file_path: "/app/dump.sql", offset: i * 9 },
        times(9, (j) => `${j}\tINSERT (${i}, ${j});`).join("\n"),
      ),
    ),
  ],
  ["polling that moves", times(20, (i) => sh("kubectl rollout status web", `${i} of 20 replicas ready`))],
  ["polling something silent but alive", times(10, () => sh("sleep 60; gh run view 7", "status: in_progress"))],
  [
    "polling a growing log with one old error",
    times(6, (i) => sh("sleep 20; tail job.log", `ERROR: row 7 skipped\nimported ${i}000 rows`)),
  ],
  ["back-off", times(5, (i) => [sh(`sleep ${2 ** i}`), failed("./publish.sh", "error: 429 Too Many Requests")])],
  [
    "waiting for a server to come up",
    times(5, () => failed("sleep 3 && curl localhost:8080", "curl: (7) Failed to connect to localhost port 8080")),
  ],
  [
    "repetition that the user asked for",
    ["Run the suite eight times and count the failures", ...times(8, () => tests(["race"]))],
  ],
  ["looking for a flaky test", ["Is the cart test flaky?", ...times(10, () => tests([]))]],
  [
    "searches for different things that are absent",
    ["eval", "innerHTML", "md5", "pickle", "system", "strcpy", "telnet"].map((name) => grep(name)),
  ],
  [
    "an audit of similar names",
    [
      "Confirm that no legacy call is left",
      ...["Get", "Put", "List", "Sync", "Auth", "Ping"].map((name) => grep(`legacy${name}`)),
    ],
  ],
  [
    "reading code that mentions errors",
    times(8, (i) => sh(`cat src/m${i}.py`, `def f${i}():\nValueError: bad input\nFAILED test_x`)),
  ],
  [
    "reading logs that mention errors",
    times(5, (i) => sh(`journalctl -u web --since -${i}h`, `ERROR: pool exhausted\nrequest from client ${"abcde"[i]}`)),
  ],
  [
    "passing tests that log errors",
    times(6, (i) => [attempt(i), sh("npm test", "Error: expected in this test\nTests  9 passed")]),
  ],
  [
    "refusals",
    times(6, () =>
      call("Bash", { command: "rm -r data" }, "Permission to use Bash with command rm -r data has been denied.", true),
    ),
  ],
  [
    "cancelled calls",
    times(6, () =>
      call("Read", { file_path: "/app/a" }, "<tool_use_error>Sibling tool call errored</tool_use_error>", true),
    ),
  ],
  [
    "debugging with prints",
    [
      tests(["totals"]),
      ...times(4, (i) => [
        edit("cart.ts", "sum();", `console.log(part${i});\nsum();`),
        failed("npm test", `part ${i}\n${tests(["totals"]).output}`),
      ]),
    ],
  ],
  [
    "taking a change out once to get a baseline",
    [
      edit("a.py", "old()", "new()"),
      tests(["db"]),
      edit("a.py", "new()", "old()"),
      tests(["db"]),
      edit("a.py", "old()", "new()"),
    ],
  ],
  [
    "a skip that the user asked for",
    ["Skip the network tests on CI", tests(["dns"]), edit("a.test.ts", "it(", "it.skip("), tests([], 10, 1)],
  ],
  [
    "a number that nobody asked to improve",
    [
      "Rename the trainer's options",
      ...times(7, (i) => [attempt(i), sh("python train.py", `run ${"abcdefg"[i]} accuracy: 0.81`)]),
    ],
  ],
  [
    "a measure that is improving",
    ["Get accuracy above 0.9", ...times(7, (i) => [attempt(i), sh("python train.py", `accuracy: 0.${70 + 2 * i}`)])],
  ],
  [
    "pages of one site",
    ["auth", "limits", "webhooks", "billing"].map((topic, i) =>
      call(
        "WebFetch",
        { url: `https://docs.example.org/${topic}` },
        ["Send a bearer token.", "600 requests a minute.", "Events are signed with HMAC.", "Invoices go out monthly."][
          i
        ],
      ),
    ),
  ],
  [
    "a necessary detour",
    [
      "Show the discount as a percentage on the badge",
      attempt(0, "badge.tsx"),
      failed("npm test", "Error: canvas.node was built for another Node"),
      failed("npm rebuild canvas", "gyp ERR! pango not found"),
      write(".nvmrc", "22"),
      edit("Dockerfile", "node:20", "node:22"),
      sh("brew install pango", "Poured"),
      sh("npm rebuild canvas", "rebuilt"),
      tests([]),
    ],
  ],
  [
    "carrying out a plan",
    [
      "Carry out docs/rewrite-plan.md",
      read("docs/rewrite-plan.md", "# Rewrite plan"),
      ...times(9, (i) => write(`auth/token${i}.go`, "package auth")),
    ],
  ],
  [
    "a pass after a command that we cannot tell is a change",
    [
      tests(["db"], 0),
      sh("./start-db", "up"),
      tests(["db"], 0),
      sh("./migrate", "4 applied"),
      tests(["db"], 0),
      sh("./seed", "90 rows"),
      tests([], 1),
    ],
  ],
  [
    "a refactoring that keeps the output",
    ["Refactor the report, please", ...times(5, (i) => [attempt(i), sh("node report.js", "total: 41")])],
  ],
  [
    "one test that fails further down each time",
    times(5, (i) => [
      attempt(i),
      failed("rspec", `Failure/Error: expect(part${i})\n./spec/cart_spec.rb:${20 + i}\n9 examples, 1 failure`),
    ]),
  ],
  [
    "new causes behind one closing line",
    times(5, (i) => [
      attempt(i),
      failed(
        "docker build .",
        `no package ${"abcde"[i]}\nERROR: failed to solve: process did not complete successfully`,
      ),
    ]),
  ],
  [
    "a status command that exits 1 while it is pending",
    times(8, () => failed("sleep 90; gh pr checks", "e2e pending")),
  ],
  [
    "a comparison that the user asked for",
    [
      "Benchmark it on and off, three rounds each",
      ...times(6, (i) => edit("a.ini", `jit=${i % 2}`, `jit=${1 - (i % 2)}`)),
    ],
  ],
  [
    "a failure that the user said to ignore",
    ["Add docstrings. test_ldap always fails here, ignore it.", ...times(6, (i) => [attempt(i), tests(["test_ldap"])])],
  ],
  [
    "a hook that fails once for each commit",
    times(5, (i) => [
      failed(`git commit m${i}.py`, "black...Failed"),
      sh(`git commit m${i}.py`, `committed ${"abcde"[i]}`),
    ]),
  ],
  [
    "checking that bad requests are refused",
    [400, 401, 403, 404, 409, 422].map((status) =>
      failed(`curl -f localhost/${status}`, `curl: (22) The requested URL returned error: ${status}`),
    ),
  ],
  [
    "refusals that the user wants to see",
    [
      "Confirm that a guest gets 403 on each route",
      ...times(6, (i) => failed(`curl -f localhost/admin/${i}`, "curl: (22) The requested URL returned error: 403")),
    ],
  ],
  [
    "one test that fails in a new way each time",
    ["FileNotFound", "Unicode", "Key", "Value", "Type"].flatMap((name, i) => [
      attempt(i),
      failed("pytest", `FAILED t.py::test_import - ${name}Error: no\n1 failed, 9 passed`),
    ]),
  ],
  ["failures that rise and then fall", [3, 7, 11, 5, 2].flatMap((n, i) => [attempt(i), tests(names(n), 20 - n)])],
  [
    "one lint in package after package",
    times(6, (i) => [
      attempt(i),
      failed(`cargo clippy -p p${i}`, `error: unneeded return\n--> ${"abcdef"[i]}/lib\nchecking ${"abcdef"[i]}`),
    ]),
  ],
  [
    "a timing that falls while its spread does not",
    [
      "Get the scan below 100 ms",
      ...times(6, (i) => [attempt(i), sh("hyperfine ./scan", `Time (mean ± σ): ${700 - 100 * i} ms ± 5 ms`)]),
    ],
  ],
  [
    "a sweep that the user asked for",
    ["Measure throughput for each pool size", ...times(6, (i) => [attempt(i), sh("./bench", `Requests/sec: 418${i}`)])],
  ],
  ["filling in a form", times(9, (i) => call(i % 2 ? "mcp__web__click" : "mcp__web__type", { field: i }, "Done."))],
  [
    "four panics in one place, each with another message",
    times(4, (i) => [
      attempt(i),
      failed(
        "cargo test",
        `thread 'lex' panicked at src/lib.rs:9:5:\nno rule for ${"abcde"[i]}\ntest result: FAILED. 3 passed; 1 failed`,
      ),
    ]),
  ],
  [
    "a change of topic",
    [
      "Fix the cart totals, please",
      ...stuckRun(1),
      "Leave that. Add a dark theme to the settings page",
      attempt(7, "theme.css"),
      tests(["totals"]),
    ],
  ],
  ["a re-run that the user asks for each time", times(6, () => ["run it again", tests([])])],
  ["checking our own status", times(8, () => sh("attractor regime", "STUCK: AssertionError: no"))],
])("leaves alone %s", async (_, run) => {
  const { steers } = await play(run);
  expect(steers.map(({ text }) => text)).toEqual([]);
});

test("rereading after a compaction is not going in circles", async () => {
  const reads = times(6, (i) => read(`m${i}.ts`, `export const m${i} = 1;`));
  expect((await play([...reads, ...reads])).steers).toHaveLength(1);
  const { monitor } = await play(reads);
  await monitor.observe({ type: "compaction", agentId: null, at: 1 });
  for (const again of reads) expect((await monitor.observe(batchOf([again]))).steer).toBeUndefined();
});

test.each([
  ["UNKNOWN", [read("a", "one"), read("b", "two")]],
  ["EXPLORING", [read("a", "one"), read("b", "two"), grep("three", "c:3")]],
  ["CONVERGING", shrinking],
  ["CONVERGING", [...stuckRun(3), attempt(9), tests([], 11)]],
  ["CYCLING", redGreen],
])("names a healthy run %s", async (regime, run) => {
  expect((await play(run)).trajectory.regime).toBe(regime);
});
