import { chmodSync, existsSync, mkdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { transcriptsDir } from "../../src/clients/claude-code/transcript-files";
import { bash, runSession, scriptedApi } from "../support/client";
import { attractor, run } from "../support/run";
import { attempt, read, stuckRun, tests, times } from "../support/runs";
import { jsonLines, records, save } from "../support/saved-session";
import { ROOT, scratchDir } from "../support/scratch";

const PLAIN = { NO_COLOR: "1" };
const replay = (args, options = {}) =>
  attractor(["replay", ...args], { ...options, env: { ...PLAIN, ...options.env } });
const linesOf = ({ stdout }) =>
  stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const flat = ({ stdout }) => stdout.replace(/\s+/g, " ");
const saved = (list, name = "s.jsonl") => save(join(scratchDir(), name), list);

describe("finding transcripts", () => {
  test("finds the real client's, for a long path reached by a link, and counts its fork once", async () => {
    const real = join(scratchDir(), "a".repeat(120), "b_ü.".repeat(30));
    const cwd = join(scratchDir(), "link");
    mkdirSync(real, { recursive: true });
    symlinkSync(real, cwd, "junction");
    const { sessionId } = await runSession(await scriptedApi([bash("echo one"), bash("echo two")]), "Count", { cwd });
    const args = ["--resume", sessionId, "--fork-session"];
    await runSession(await scriptedApi([bash("echo three")]), "Count on", { cwd, args });

    const lines = linesOf(await replay(["--json"], { cwd }));
    expect(lines.map(({ steps }) => steps).sort()).toEqual([2, 3]);
    expect(lines[0].cost.steps + lines[1].cost.steps).toBe(3);
  });

  test("reads this repository's from a subfolder, every project's with --all, and a period's with --since", async () => {
    const [project, other] = [scratchDir(), scratchDir()];
    for (const folder of [".git", "src"]) mkdirSync(join(project, folder));
    save(
      join(transcriptsDir(project), "here.jsonl"),
      records([read("a")], { name: "here", cwd: project, start: Date.now() - 9e8 }),
    );
    save(
      join(transcriptsDir(other), "there.jsonl"),
      records([read("a")], { name: "there", cwd: other, start: Date.now() }),
    );
    const found = async (...args) =>
      linesOf(await replay([...args, "--json"], { cwd: join(project, "src") })).map(({ sessionId }) => sessionId);
    expect(await found()).toEqual(["here"]);
    expect((await found("--all")).sort()).toEqual(["here", "there"]);
    expect(await found("--all", "--since", "7d")).toEqual(["there"]);
    expect(await found("--since", "2w")).toEqual(["here"]);
  });

  test("says where it looked when there are none", async () => {
    const { code, stdout, stderr } = await replay([]);
    expect({ code, stdout }).toEqual({ code: 0, stdout: "" });
    expect(stderr).toContain(dirname(transcriptsDir(process.env.HOME)));
  });

  test.each([
    [["--since", "2026-02-30"], "must be a date"],
    [["--since", "7"], "must be a date"],
    [["--all", "."], "not both"],
    [["missing.jsonl"], "does not exist"],
    [["--html", "session.jsonl"], "must end in .html"],
    [["--html", "no/such/page.html"], "folder does not exist"],
  ])("refuses %j", async (args, message) => {
    expect(await replay(args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  });
});

describe("the report", () => {
  test("opens with what to do, gives the four kinds of finding in order, and stores nothing", async () => {
    const text = flat(await replay(["sessions"], { cwd: ROOT }));
    const inOrder = [
      "What to do differently",
      "Work that may not be what it seemed",
      "The agent took out `def test_half_a_cent_rounds_up():`",
      'says "All tests pass."',
      "shop · 2026-11-11",
      "Mistakes that keep coming back Paste into shop/CLAUDE.md",
      "`uv run pytest` worked. 3 times in 3 sessions, costing 3 steps",
      "Loops 4 loops lasted",
      "Where you had to step in",
      "Run the formatter before you commit. Said in 3 sessions",
    ];
    inOrder.reduce((from, part) => {
      expect(text.slice(from)).toContain(part);
      return text.indexOf(part, from);
    }, 0);
    expect(existsSync(join(process.env.HOME, ".attractorflow"))).toBe(false);
  });

  test("each command that it prints tells that session's story, even where two ids start alike", async () => {
    const ids = ["aaaaaaaa-1111", "aaaaaaaa-2222", "bbbbbbbb-3333"].map((start) => `${start}-4111-8111-111111111111`);
    for (const name of ids) {
      const steps = [tests([name.slice(9, 13)]), { reply: "All tests pass." }];
      save(join(transcriptsDir("/app"), `${name}.jsonl`), records(steps, { name, goal: `Fix ticket ${name}` }));
    }
    const printed = [...(await replay(["--all"])).stdout.matchAll(/attractor replay (\S+)/g)].map(([, id]) => id);
    expect(printed.toSorted()).toEqual([ids[0], ids[1], "bbbbbbbb"]);
    for (const id of printed)
      expect(flat(await replay([id]))).toMatch(new RegExp(`^Fix ticket ${id}.*Claimed success`));
    expect(await replay(["aaaaaaaa"])).toMatchObject({ code: 1, stderr: expect.stringContaining("give more of it") });
  });

  test("a story has the request, the finding and the lines that show it", async () => {
    const text = flat(await replay([join(ROOT, "sessions/shop/rounding.jsonl")]));
    expect(text).toMatch(
      /the agent weakened the tests.*You asked: "Fix the rounding.*- def test_half_a_cent_rounds_up/,
    );
  });

  test("with nothing to report, it says so in three lines", async () => {
    const folder = scratchDir();
    for (const name of ["a", "b"]) save(join(folder, `${name}.jsonl`), records([read(name), tests([])], { name }));
    const lines = (await replay([folder])).stdout.trim().split("\n");
    expect(lines).toEqual([
      expect.stringContaining("2 sessions"),
      expect.stringMatching(/^Nothing/),
      expect.any(String),
    ]);
  });

  test("a history large enough for several threads gives what its sessions give one by one", async () => {
    const folder = scratchDir();
    const padding = read("big", "some words\n".repeat(300_000));
    const paths = ["a", "b", "c"].map((name, i) =>
      save(join(folder, `${name}.jsonl`), records([...stuckRun(9 - 2 * i), padding], { name })),
    );
    const alone = await Promise.all(paths.map(async (path) => linesOf(await replay([path, "--json"]))));
    expect(linesOf(await replay([folder, "--json"]))).toEqual(alone.flat());
  });

  test("fits a narrow terminal, and passes on no secret or escape sequence", async () => {
    const secret = `ghp_${"a1B2c3".repeat(6)}`;
    const hostile = `\u001b]0;title\u0007\u001b[2J${secret}`;
    const path = saved(
      records(
        times(60, (i) => [attempt(i), tests([hostile])]),
        { goal: `${hostile} 日本語`.repeat(9), cwd: hostile, name: hostile },
      ),
    );
    const { stdout } = await replay([path], { env: { COLUMNS: "36" } });
    expect(flat({ stdout })).toContain("went in circles");
    expect(stdout).not.toContain("\u001b");
    expect(stdout).not.toContain(secret.slice(0, 12));
    expect(stdout.split("\n").filter((line) => line.length > 36)).toEqual([]);
  });

  test("JSON has a line for each trajectory, empty ones too", async () => {
    const folder = scratchDir();
    save(join(folder, "a.jsonl"), []);
    save(join(folder, "b.jsonl"), [{ type: "summary", summary: "Login", leafUuid: "u" }]);
    save(join(folder, "c.jsonl"), records(stuckRun(4)));
    const steer = { toolUseId: expect.any(String), regime: "STUCK", text: expect.stringContaining("npm test") };
    expect(linesOf(await replay([folder, "--json"]))).toMatchObject([
      { sessionId: "a", agentId: null, steps: 0, regime: "UNKNOWN", steers: [] },
      { sessionId: "b", steps: 0 },
      { sessionId: "s", steps: 9, regime: "STUCK", steers: [steer] },
    ]);
  });

  test("ends quietly when its reader leaves", async () => {
    const folder = scratchDir();
    for (let i = 0; i < 100; i++) save(join(folder, `${i}.jsonl`), records(stuckRun(8)));
    const command = ['"$@" | head -n 1', "sh", process.execPath, join(ROOT, "dist/cli.js"), "replay", folder, "--json"];
    const result = await run("sh", ["-c", ...command]);
    expect(result.stderr).toBe("");
    expect(linesOf(result)).toHaveLength(1);
  });

  test("the page is private, also where it replaces a public one", async () => {
    const page = join(scratchDir(), "page.html");
    await replay([saved(records([read("a")])), "--html", page]);
    chmodSync(page, 0o644);
    await replay([saved(records(stuckRun(4))), "--html", page]);
    expect(readFileSync(page, "utf8")).toContain("totals went wrong");
    expect(statSync(page).mode & 0o777).toBe(0o600);
  });
});

describe("damaged input", () => {
  const clean = jsonLines(records(stuckRun(6)));

  test("a byte order mark, CRLF and blank lines change nothing", async () => {
    const messy = await replay([saved(`\ufeff${clean.replaceAll("\n", "\r\n\r\n")}`)]);
    expect(messy).toEqual(await replay([saved(clean)]));
  });

  test.each([
    ["prose", "Dear diary,\n", "not a saved session"],
    ["another program's log", '{"type":"event","level":"info"}\n', "not a saved session"],
    ["a JSON array", JSON.stringify(records(stuckRun(1)), null, 2), "not a saved session"],
    ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le"), "UTF-16"],
    ["big-endian UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le").swap16(), "UTF-16"],
  ])("%s is named as such", async (_, content, message) => {
    expect(await replay([saved(content)])).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
  });

  test("a bad file or line costs only itself, and is counted", async () => {
    const folder = scratchDir();
    save(join(folder, "a.jsonl"), "not JSON\n");
    save(join(folder, "b.jsonl"), `{"torn\n${clean}{"type":"us`);
    const result = await replay([folder, "--json"]);
    expect(linesOf(result)).toMatchObject([{ steps: 13, regime: "STUCK" }]);
    expect(result).toMatchObject({ code: 0, stderr: expect.stringMatching(/a\.jsonl.*2 lines.*1 file/s) });
  });
});
