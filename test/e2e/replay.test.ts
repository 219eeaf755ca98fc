import { existsSync, mkdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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
    save(join(transcriptsDir(project), "here.jsonl"), records([read("a")], { name: "here", start: Date.now() - 9e8 }));
    save(join(transcriptsDir(other), "there.jsonl"), records([read("a")], { name: "there", start: Date.now() }));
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
    expect(stderr).toContain(transcriptsDir(process.env.HOME));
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
  test("opens with the answer, then gives the evidence and a strip, and stores nothing", async () => {
    const path = saved(records(stuckRun(8)));
    const [{ episodes }] = linesOf(await replay([path, "--json"]));
    const { stdout } = await replay([path]);
    const { steps, tokens } = episodes[0].cost;
    expect(stdout).toMatch(new RegExp(`^1 episode of trouble in 1 session[^]*?  ${steps} steps[^]*?working time`));
    expect(stdout).toContain(tokens < 1000 ? `${tokens} tokens` : `${tokens / 1000}K tokens`);
    expect(stdout.replace(/\s+/g, " ")).toContain("totals went wrong");
    expect(stdout).toMatch(/^ {2}\?\?[ecy]+S+ {2}17 steps$/m);
    expect(existsSync(join(process.env.HOME, ".attractorflow"))).toBe(false);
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
    expect(stdout).toContain("STUCK");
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

  test("the page is private, also where it replaces a public file", async () => {
    const page = join(scratchDir(), "page.html");
    writeFileSync(page, "old", { mode: 0o644 });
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
    ["prose", "Dear diary,\n", "not a Claude Code transcript"],
    ["another program's log", '{"type":"event","level":"info"}\n', "not a Claude Code transcript"],
    ["a JSON array", JSON.stringify(records(stuckRun(1)), null, 2), "not a Claude Code transcript"],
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
