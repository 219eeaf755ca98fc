// `attractor memory` and `attractor context`, as real processes.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configPath, storeDir } from "../../src/files/paths";
import { memoryDir, memoryPath, oldTrapsDir, oldTrapsPath } from "../../src/memory/stores/location";
import { clientEnv, reply, scriptedApi } from "../support/client";
import { allStored, chat, configure, raise, savedSession, scriptedModel, seedsOf, writeFile } from "../support/memory";
import { attractor, attractorJson } from "../support/run";
import { scratchDir } from "../support/scratch";
import topics from "./topics.json";

const file = (name, contents) => writeFile(join(scratchDir(), name), contents);
const memory = (args, options) => attractor(["memory", ...args], options);
const shown = () => attractorJson(["memory", "show"]);
const seed = () => memory(["seed", file("seed.json", seedsOf("Research", "Systems"))]);
const outcomes = async (args, options) =>
  (await memory(["ingest", ...args, "--json"], options)).stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const failure = (text) => ({ code: 1, stderr: expect.stringContaining(text) });

test("with nothing to say, context prints nothing and creates nothing", async () => {
  expect(await attractor(["context", "--session", "--traps"])).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(await attractorJson(["context"])).toMatchObject({ text: "", basins: [] });
  expect(existsSync(storeDir())).toBe(false);
});

test("basins are seeded, added, shown and removed, and context needs no model and changes nothing", async () => {
  await memory(["seed", file("seed.json", `\ufeff${JSON.stringify({ basins: seedsOf("Research", "Systems") })}\r\n`)]);
  expect(await seed()).toMatchObject(failure("--force"));
  await memory(["add", "Home Lab", "Servers, password=hunter2hunter2", "--keywords", "zfs, proxmox"]);
  await memory(["remove", "research"]);
  expect((await shown()).basins).toMatchObject([
    { id: "systems", label: "Systems", weight: expect.closeTo(0.35) },
    { id: "home-lab", keywords: ["zfs", "proxmox"] },
  ]);
  const page = join(scratchDir(), "memory.html");
  expect((await memory(["show", "--html", page])).stdout).toMatch(/Home Lab\n +█+░+ +35%/);
  expect(readFileSync(page, "utf8")).toContain("Home Lab");
  expect((await memory(["history"])).stdout).toMatch(/home-lab +35% +35%/);

  const before = allStored();
  const { stdout } = await attractor(["context"], { env: { ATTRACTORFLOW_CACHE: scratchDir() } });
  expect(stdout).toMatch(/^<attractor-memory>\n.*Home Lab.*\n<\/attractor-memory>\n$/s);
  const shorter = await attractor(["context", "--max-chars", String(stdout.length - 1)]);
  expect(shorter.stdout).toMatch(/Systems[^\n]*\n<\/attractor-memory>\n$/);
  expect(allStored()).toBe(before);
  expect(before).not.toContain("hunter2");
  expect([memoryDir(), memoryPath()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test.each([
  [["seed"], "s.json", [{ label: "A" }, { label: 3 }], 'at "1.label"'],
  [["seed"], "s.json", [], "it has no basins"],
  [["seed"], "s.json", "[{token=hunter2hunter2", "not valid JSON"],
  [["ingest"], "m.json", [{ role: "user", content: 5 }], 'at "0.content"'],
  [["ingest"], "t.jsonl", "not a transcript\n", "not a saved session"],
  [["ingest"], "spaced.json", `{}${" \n".repeat(1e6)}x`, "not valid JSON"],
  [["ingest"], "deep.json", "[".repeat(1e6), "not valid JSON"],
  [["ingest"], "blank.txt", "\n\n", "it is empty"],
  [["ingest"], "image.png", Buffer.from([137, 80, 0, 0]), "it is not text"],
  [["ingest"], "huge.txt", "a".repeat(17 * 2 ** 20), "over 16 MB"],
  [["ingest", "--proposer", "gpt"], "a.txt", "Hello", "a proposer is local, cli"],
])("bad input to %s is refused with its cause (%#)", async (args, name, contents, cause) => {
  const result = await memory([...args, file(name, contents)]);
  expect(result).toMatchObject(failure(cause));
  expect(result.stderr).not.toContain("hunter2");
  expect(existsSync(memoryPath())).toBe(false);
});

test("a bad setting is named", async () => {
  configure({ exclude: "work" });
  expect(await memory(["show"])).toMatchObject(failure('"memory.exclude"'));
  configure({ headles: true });
  expect(await memory(["show"])).toMatchObject(failure("is unknown"));
});

test("text, JSON messages and a transcript are taken from files or stdin, and each counts once however it is saved", async () => {
  const text = `${topics.novel[0]}\n${topics.novel[1]}\n`;
  const windows = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const { messages } = chat(topics.taxes[0], "Rent and heating.");
  const blocks = messages.map(({ role, content }) => ({ role, content: [{ type: "text", text: content }] }));
  const session = savedSession().say(topics.react[0]);
  const paths = [
    [file("a.txt", text), file("b.txt", windows), file("c.txt", Buffer.from(windows, "utf16le"))],
    [file("a.json", messages), file("b.json", { messages: [{ role: "system", content: "Be brief." }, ...blocks] })],
    [session.path, "-"],
  ];
  const results = await outcomes(paths.flat(), { input: readFileSync(session.path) });
  const again = "already counted";
  expect(results.map(({ reason = "new" }) => reason)).toEqual(["new", again, again, "new", again, "new", again]);
  expect(await outcomes([], { input: text })).toMatchObject([{ source: "standard input", reason: again }]);
  expect((await shown()).basins).toHaveLength(3);
  expect(allStored()).not.toContain(topics.novel[0]);
});

test("--all reads past sessions oldest first, without headless jobs, excluded projects or those with the mode off", async () => {
  const folder = join(process.env.CLAUDE_CONFIG_DIR, "projects", "any");
  const sessions = [3, 1, 2].map((day) =>
    savedSession({ folder }).say(topics.react[day], "Done.", Date.UTC(2026, 0, day)),
  );
  savedSession({ folder, entrypoint: "sdk-cli" }).say(topics.taxes[0]);
  const secret = savedSession({ folder, cwd: join(process.env.HOME, "private/diary") }).say(topics.novel[0]);
  savedSession({ folder, cwd: "/srv/quiet" }).say(topics.running[0]);
  configure({ exclude: ["~/private"] }, { projects: { "/srv/quiet": { mode: "off" } } });

  const results = await outcomes(["--all"]);
  expect(results.slice(0, 3).map(({ source }) => source)).toEqual([1, 2, 0].map((i) => sessions[i].path));
  expect(
    results
      .slice(3)
      .map(({ reason }) => reason)
      .sort(),
  ).toEqual(["excluded", "headless", "mode off"]);
  expect(await outcomes([secret.path])).toMatchObject([{ reason: "excluded" }]);
  const inShop = { env: { CLAUDE_PROJECT_DIR: "/home/dev/shop/src" } };
  expect((await attractor(["context", "--project"], inShop)).stdout).toMatch(/shop – .*React.*last 2026-01-03/);
  expect((await attractor(["context", "--project"])).stdout).toBe("");
});

test("simultaneous ingests lose nothing, and found one basin", async () => {
  await Promise.all(
    topics.sourdough.slice(0, 6).map((input) => memory(["ingest", "-"], { input: `${input} Sourdough bread.` })),
  );
  expect(await shown()).toMatchObject({ conversationCount: 6, basins: [{ conversationCount: 6 }] });
});

test("compare shows each proposer's update, survives one that fails, and changes only the log", async () => {
  await seed();
  const update = ({ body }) => (body.model === "broken" ? reply({ status: 404 }) : raise("systems", 0.07));
  const env = clientEnv(await scriptedApi(scriptedModel({ update })));
  const before = readFileSync(memoryPath(), "utf8");
  const args = ["compare", file("a.txt", topics.postgres[0]), "--proposers", "local,api:sound,api:broken"];
  const { code, stdout } = await memory(args, { env });
  expect(code).toBe(0);
  expect(stdout).toMatch(/local +api:sound +api:broken\n/);
  expect(stdout).toMatch(/\nsystems .* \+0\.07 +-\n/);
  expect(stdout).toContain("does not know");
  expect(readFileSync(memoryPath(), "utf8")).toBe(before);
  const runs = await attractorJson(["memory", "runs"]);
  expect(runs).toEqual(Array(3).fill(expect.objectContaining({ applied: false, transcript: runs[0].transcript })));
  expect((await memory(["runs", "sound"])).stdout).toMatch(/^WHEN.*\n.*api:sound +compared +They tuned a query\.\n$/);
});

test("a damaged memory is reported and kept, and a newer one is left alone", async () => {
  writeFile(memoryPath(), '{"version": 99}');
  for (const args of [["context"], ["memory", "add", "A"]])
    expect(await attractor(args)).toMatchObject(failure("newer"));
  writeFile(memoryPath(), '{"version": 1, "state": {"basins": [');
  expect(await attractor(["context"])).toMatchObject({ stdout: "", ...failure("damaged") });
  expect(await memory(["add", "A"])).toMatchObject({ code: 0, stderr: expect.stringContaining("damaged") });
  expect(readdirSync(memoryDir()).sort()).toEqual(["memory.json", expect.stringContaining("memory.json.damaged-")]);
});

test("forget leaves no trace in the state, snapshots, log, damaged copies or traps", async () => {
  writeFile(memoryPath(), '{"version":1,"state":{"basins":["sourdough');
  await memory(["ingest", "-"], { input: topics.sourdough[0] });
  const trap = {
    sessionId: "s",
    at: 1,
    label: "make",
    text: "",
    failure: { keys: [1], size: 1, line: "no sourdough" },
    escape: ["`x`"],
  };
  writeFile(oldTrapsPath(process.env.HOME), { version: 1, project: process.env.HOME, traps: [trap] });
  const mine = [join(memoryDir(), "notes.md"), join(oldTrapsDir(), "mice.json")].map((path) =>
    writeFile(path, '{"a": 1}'),
  );
  expect(await attractorJson(["memory", "traps", "--all"])).toMatchObject([{ call: "make", escape: ["`x`"] }]);
  expect(await memory(["forget"], { input: "y\n" })).toMatchObject(failure("--yes"));
  writeFile(configPath(), "{ mode");
  expect(await memory(["forget", "--yes"])).toMatchObject(failure("settings"));
  expect(allStored()).toMatch(/no sourdough/);
  configure({});
  expect(await memory(["forget", "--yes"])).toMatchObject({ code: 0, stdout: expect.stringContaining("Left 2 files") });
  expect(mine.filter(existsSync)).toEqual(mine);
  expect(allStored()).not.toMatch(/sourdough/i);
  expect((await attractor(["context", "--traps"])).stdout).toBe("");
});

test("without persistence, nothing is stored", async () => {
  const options = { input: topics.taxes[0], env: { ATTRACTORFLOW_DISABLE_PERSISTENCE: "1" } };
  expect(await memory(["ingest", "-"], options)).toMatchObject(failure("ATTRACTORFLOW_DISABLE_PERSISTENCE"));
  expect(await memory(["compare", "-", "--proposers", "local"], options)).toMatchObject({ code: 0 });
  expect(existsSync(storeDir())).toBe(false);
});
