import {
  appendFileSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { claude } from "../support/client";
import { ownCache } from "../support/model-cache";
import { attractor, run } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";
import { serve } from "../support/serve";
import {
  barePath,
  failRepeatedly,
  inHome,
  inStore,
  listed,
  newMachine,
  read,
  snapshot,
  succeed,
  write,
} from "../support/setup";

let env = {};
beforeEach(() => {
  env = newMachine();
});

const settings = () => inHome(".claude/settings.json");
const stagedHook = (store = inStore()) =>
  JSON.parse(read(join(store, "plugin/hooks/hooks.json"))).hooks.PostToolBatch[0].hooks[0];

test.each([
  ["no file", undefined],
  ["an empty section", '{\n  "enabledPlugins": {}\n}\n'],
  [
    "other plugins, a BOM and CRLF",
    '\ufeff{\r\n\t"z": [1, 2],\r\n\t"enabledPlugins": {\r\n\t\t"a@b": false\r\n\t}\r\n}',
  ],
])("settings with %s are as they were after installing twice and uninstalling", async (_, text) => {
  if (text) write(settings(), text);
  await succeed(["install", "--statusline"], { env });
  await succeed(["install"], { env });
  expect(await listed()).toMatchObject([{ enabled: true, scope: "user" }]);
  expect(read(settings())).toContain("statusline");
  await succeed(["uninstall"], { env });
  expect(await listed()).toEqual([]);
  expect(existsSync(settings()) ? read(settings()) : undefined).toBe(text);
  expect([...readdirSync(inStore()), ...readdirSync(inHome(".local/bin"))]).toEqual([]);
});

test("the user's status line, later settings, linked file and other `attractor` are all left alone", async () => {
  const own = { statusLine: { type: "command", command: "echo mine" } };
  write(inHome("dotfiles/settings.json"), own, 0o644);
  mkdirSync(inHome(".claude"));
  symlinkSync(inHome("dotfiles/settings.json"), settings());
  write(inHome(".local/bin/attractor"), "#!/bin/sh\n", 0o755);

  expect(await succeed(["install", "--statusline"], { env })).toMatch(/another program[\s\S]*status line is unchanged/);
  write(settings(), { ...JSON.parse(read(settings())), model: "later" });
  await succeed(["uninstall"], { env });

  expect(JSON.parse(read(settings()))).toEqual({ ...own, model: "later" });
  expect([lstatSync(settings()).isSymbolicLink(), statSync(settings()).mode & 0o777]).toEqual([true, 0o644]);
  expect(read(inHome(".local/bin/attractor"))).toBe("#!/bin/sh\n");
});

test("projects are installed and removed one by one, or all at once from anywhere", async () => {
  const [first, second, third] = [scratchDir(), scratchDir(), scratchDir()];
  await run("git", ["init", "-q"], { cwd: first });
  mkdirSync(join(first, "src"));
  for (const cwd of [join(first, "src"), second, third]) await succeed(["install", "--project"], { env, cwd });
  const isOn = async (cwd) => (await listed(cwd)).some(({ enabled }) => enabled);
  expect([await isOn(first), await isOn(scratchDir())]).toEqual([true, false]);

  await succeed(["uninstall", "--project"], { env, cwd: first });
  expect([await isOn(first), await isOn(second)]).toEqual([false, true]);
  expect(existsSync(join(first, ".claude"))).toBe(false);
  rmSync(third, { recursive: true });
  await succeed(["uninstall"], { env });
  expect([readdirSync(second), existsSync(third), await listed()]).toEqual([[], false, []]);
});

test("installing again upgrades, enables, keeps the MCP choice, and spares a running session's hooks", async () => {
  await succeed(["install", "--mcp"], { env });
  const older = ["dist/cli.js", "dist/hooks-retired.js", ".claude/commands/retired.md", "dist/cli.0.v8"];
  for (const name of older) write(inStore("plugin", name), "older");
  appendFileSync(inStore("plugin/.attractorflow-files"), older.join("\n"));
  const leftovers = older.slice(2).map((name) => inStore("plugin", name));
  await claude(["plugin", "disable", "attractorflow"]);

  await succeed(["install"], { env });
  expect(read(inStore("plugin/dist/cli.js"))).toBe(read(join(ROOT, "dist/cli.js")));
  expect(existsSync(inStore("plugin/dist/hooks-retired.js"))).toBe(true);
  expect(leftovers.filter(existsSync)).toEqual([]);
  expect(await listed()).toMatchObject([{ enabled: true }]);
  expect((await claude(["mcp", "list"])).stdout).toMatch(/plugin:attractorflow:mcp.*Connected/);
  await succeed(["install", "--no-mcp"], { env });
  expect((await claude(["mcp", "list"])).stdout).not.toContain("attractorflow");
});

test.each(["dotfiles", "missing/dotfiles"])(
  "a settings link to a file that is not in %s stays a link",
  async (folder) => {
    for (const name of [".claude", "dotfiles"]) mkdirSync(inHome(name));
    symlinkSync(inHome(folder, "settings.json"), settings());
    await succeed(["install"], { env });
    expect(await listed()).toMatchObject([{ enabled: true }]);
    await succeed(["uninstall"], { env });
    expect([lstatSync(settings()).isSymbolicLink(), existsSync(settings())]).toEqual([true, false]);
  },
);

test.each([true, false])(
  "the user's files in the stage outlive install and uninstall; listed: %s",
  async (isListed) => {
    await succeed(["install"], { env });
    if (!isListed) {
      // As release 0.1.0 staged it.
      const added = [
        ".attractorflow-files",
        "hooks/launch.sh",
        "hooks/gate.sh",
        "hooks/installed.sh",
        "dist/setup-release.js",
      ];
      for (const name of added) rmSync(inStore("plugin", name));
      const modern = readdirSync(inStore("plugin/dist")).filter(
        (name) => !/^(cli|hooks|locations|package)\b.*\.(js|json|v8)$/.test(name),
      );
      for (const name of modern) rmSync(inStore("plugin/dist", name));
      for (const name of ["dynamics-projection", "monitor-from-tail", "views-html-memory-page"])
        write(inStore(`plugin/dist/${name}.js`), "older");
    }
    const mine = { ".claude/agents/mine.md": "mine", "dist/mine.js": "mine", "notes.draft": "mine" };
    for (const name of Object.keys(mine)) write(inStore("plugin", name), "mine");
    await succeed(["install"], { env });
    await succeed(["uninstall"], { env });
    expect(snapshot(inStore("plugin"))).toEqual(mine);
  },
);

test("install says that sessions are learnt from, and --context is kept until it is taken back", async () => {
  expect(await succeed(["install"], { env })).toMatch(/learns from each session.*"passive": false/);
  const config = '{ "memory": {"passive": false} } // mine\n';
  write(inStore("config.json"), config);
  await succeed(["install", "--context"], { env });
  const printed = await succeed(["install"], { env });
  expect([printed.includes("starts with the memory"), printed.includes("learns from")]).toEqual([true, false]);
  await succeed(["install", "--no-context"], { env });
  expect(read(inStore("config.json"))).toBe(config);
});

test("a store chosen at install time is used by hooks that lack the variable, even under an ES module package", async () => {
  const store = join(scratchDir(), "store");
  write(join(store, "../package.json"), { type: "module" });
  await succeed(["install"], { env: { ...env, ATTRACTORFLOW_HOME: store } });
  const { command, args } = stagedHook(store);
  const tool_calls = [{ tool_use_id: "1", tool_name: "Bash", tool_input: { command: "ls" } }];
  await run(command, args, {
    input: JSON.stringify({ hook_event_name: "PostToolBatch", session_id: "s", tool_calls }),
  });
  expect([existsSync(join(store, "sessions/s.json")), existsSync(inStore())]).toEqual([true, false]);
  expect((await attractor(["doctor"], { env })).stdout).toContain(`runs the plugin in ${join(store, "plugin")}`);
});

test("without the model's server the plugin is still registered, and what is missing is said", async () => {
  ownCache([]);
  const HF_ENDPOINT = await serve((_, response) => response.writeHead(503).end());
  const printed = await succeed(["install"], { env: { ...env, HF_ENDPOINT, NO_PROXY: "127.0.0.1" } });
  expect(printed).toMatch(/warn +model +could not install the model weights/);
  expect(await listed()).toMatchObject([{ enabled: true }]);
});

test.each([
  ["no client", /Claude Code was not found/, () => Object.assign(env, { PATH: barePath() })],
  [
    "an old client",
    /2\.1\.99 is too old.*2\.1\.139/,
    () => {
      env.PATH = barePath();
      write(join(env.PATH, "claude"), "#!/bin/sh\necho '2.1.99 (Claude Code)'\n", 0o755);
    },
  ],
  ["broken settings", /settings\.json is not valid JSON/, () => write(settings(), '{"model": "x",')],
  ["a file in the store's place", /is not a folder/, () => write(inStore(), "mine")],
  ["someone else's install.json", /not a file of ours/, () => write(inStore("install.json"), { steps: [] })],
  ["someone else's folder", /not ours/, () => write(inStore("plugin/notes.txt"), "mine")],
])("with %s, install says so and changes nothing", async (_, message, arrange) => {
  arrange();
  const before = snapshot(inHome());
  expect(await attractor(["install"], { env })).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  expect(snapshot(inHome())).toEqual(before);
});

test("an install that was cut off at its first file can be run again", async () => {
  write(inStore("plugin/.claude-plugin/marketplace.json.123.draft"), "");
  await succeed(["install"], { env });
  expect(readdirSync(inStore("plugin/.claude-plugin"))).toEqual(["marketplace.json", "plugin.json"]);
});

test("uninstall works once the store and the client have both gone", async () => {
  write(settings(), '{ "model": "x" }');
  await succeed(["install", "--statusline"], { env });
  rmSync(inStore(), { recursive: true });
  await succeed(["uninstall"], { env: { PATH: barePath() } });
  expect([read(settings()), readdirSync(inHome(".local/bin"))]).toEqual(['{ "model": "x" }', []]);
});

test("data outlives uninstall, and --purge deletes ours and nothing else", async () => {
  cpSync(ownCache(), inStore("cache"), { recursive: true });
  delete process.env.ATTRACTORFLOW_CACHE;
  await succeed(["install"], { env });
  await failRepeatedly("s", 1);
  await succeed(["mode", "halt"]);
  write(inStore("notes.txt"), "mine");
  await succeed(["uninstall"], { env });
  expect(readdirSync(inStore())).toEqual(["cache", "config.json", "notes.txt", "sessions"]);
  await succeed(["uninstall", "--purge"], { env });
  expect(readdirSync(inStore())).toEqual(["notes.txt"]);
});
