// What a restore leaves alone, and when it refuses.
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { transcriptsDir } from "../../src/clients/claude-code/transcript-files";
import { cellIn, commitAll, contents, git, put, repo, restore, stored, take } from "../support/repo";
import { playHooks, sh } from "../support/runs";
import { scratchDir } from "../support/scratch";

/** Takes a checkpoint, makes the change and restores. */
async function after(root, change) {
  const { id } = await take(root);
  if (typeof change === "function") change();
  else put(root, change);
  const { leftAlone, undo } = await restore(root, id);
  return { id, undo, leftAlone: leftAlone.map(({ path }) => path), files: contents(root) };
}

test("secret files are neither stored nor touched, tracked or not", async () => {
  const secrets = [".env", "api/.env.local", "prod.env", "tls/server.key", ".ssh/config", "id_ed25519", ".npmrc"];
  const all = (text) => Object.fromEntries(secrets.map((name) => [name, text]));
  const root = repo({ ".env": "x", ".env.example": "1", "src/secrets.ts": "1", "env.js": "1" });
  put(root, all("HUSH old"));
  const spoilt = { ".env.example": "2", "src/secrets.ts": "2", "env.js": "2" };
  const { files } = await after(root, { ...all("HUSH new"), ".env.production": "HUSH", ...spoilt });
  expect(files).toEqual({
    ...all("HUSH new"),
    ".env.production": "HUSH",
    ".env.example": "1",
    "src/secrets.ts": "1",
    "env.js": "1",
  });
  expect(stored(root)).not.toContain("HUSH");
});

test("ignored files stay, by the project's rules or the user's", async () => {
  put(process.env.HOME, { ".config/git/ignore": "*.swp\n" });
  const root = repo({ ".gitignore": "*.log\n", a: "1" });
  put(root, { "logs/old.log": "old", "a.swp": "old" });
  const ignored = { "logs/old.log": "newer", "a.swp": "newer", "new/b.log": "new" };
  const { files } = await after(root, { ...ignored, "logs/code.js": "new", "new/code.js": "new" });
  expect(files).toEqual({ ".gitignore": "*.log\n", a: "1", ...ignored });
});

test("a file that became ignored is left alone by the restore and by its undo", async () => {
  const root = repo({ ".gitignore": "" });
  put(root, { "local.json": "old" });
  const { files, leftAlone, undo } = await after(root, { ".gitignore": "local.json\n", "local.json": "precious" });
  expect(leftAlone).toEqual(["local.json"]);
  expect(files).toEqual({ ".gitignore": "", "local.json": "precious" });
  await restore(root, undo);
  expect(contents(root)).toEqual({ ".gitignore": "local.json\n", "local.json": "precious" });
});

test("files that were ignored at the checkpoint are not deleted for being absent from it", async () => {
  const root = repo({ ".gitignore": "data/\n*.db\n" });
  const data = { "data/deep/a.csv": "1", "x/app.db": "2" };
  put(root, data);
  expect((await after(root, { ".gitignore": null })).files).toEqual({ ".gitignore": "data/\n*.db\n", ...data });
});

test("nothing unsaved is removed to make way for a file", async () => {
  const outside = scratchDir();
  const root = repo({ ".gitignore": "*.log\n", build: "file", conf: "file", "lib/a.js": "1", hollow: "file" });
  const blockers = { "build/out.log": "log", "conf/.env": "HUSH", lib: { link: outside } };
  const { files, leftAlone } = await after(root, () => {
    put(root, { build: null, conf: null, hollow: null, ...blockers, ".git/info/exclude": "lib\n" });
    mkdirSync(join(root, "hollow/empty"), { recursive: true });
  });
  expect(leftAlone).toEqual(["build", "conf", "conf/.env", "lib/a.js"]);
  expect(files).toEqual({ ".gitignore": "*.log\n", hollow: "file", ...blockers });
  expect(contents(outside)).toEqual({});
});

test("submodules and nested repositories stay, old or new", async () => {
  const root = repo({ a: "1", "became/x": "1" });
  git(root, "submodule", "add", "-q", repo({ inner: "1" }), "module");
  commitAll(root);
  for (const name of ["nested", "was"]) repo({ inner: "1" }, join(root, name));
  let before = {};
  const { files } = await after(root, () => {
    put(root, { a: "2", "module/inner": "2", "nested/inner": "2", "was/.git": null });
    for (const name of ["cloned", "became"]) repo({ x: "2" }, join(root, name));
    before = contents(root);
  });
  expect(files).toEqual({ ...before, a: "1" });
});

test("folders that the restore empties go, and others stay", async () => {
  const root = repo({ a: "1" });
  mkdirSync(join(root, "uploads"));
  await after(root, { "uploads/a": "1", "new/deep/b": "2", "new/c": "3", "new/other/d": "4" });
  expect(["uploads", "new"].map((name) => existsSync(join(root, name)))).toEqual([true, false]);
});

test("a store inside the work tree is not part of it", async () => {
  const home = repo({ a: "1" });
  process.env.ATTRACTORFLOW_HOME = join(home, "store");
  const { id, undo } = await after(home, { a: "2" });
  expect((await restore(home, undo)).changes).toEqual([{ path: "a", action: "overwrite" }]);
  expect((await restore(home, id)).changes).toHaveLength(1);
});

test("nothing changes if the answer is no, or if other files change while it is awaited", async () => {
  const root = repo({ a: "1" });
  const { id } = await take(root);
  put(root, { a: "2" });
  expect((await restore(root, id, { confirm: () => false })).undo).toBeNull();
  const confirm = () => put(root, { b: "late" }) ?? true;
  await expect(restore(root, id, { confirm })).rejects.toThrow("changed after the preview");
  expect(contents(root)).toEqual({ a: "2", b: "late" });
});

test("a moved HEAD takes force, and stays where it is", async () => {
  const root = repo({ a: "1" });
  const { id } = await take(root);
  put(root, { a: "2" });
  commitAll(root);
  await expect(restore(root, id)).rejects.toThrow("HEAD has moved");
  await restore(root, id, { force: true });
  expect(git(root, "status", "--short")).toBe(" M a\n");
});

test("a session with recent calls in this work tree is another agent, unless it is the caller's", async () => {
  const root = repo({ "src/a": "1" });
  const { id } = await take(root);
  await playHooks([sh("ls")], { cwd: root });
  await playHooks([sh("ls")], { cwd: repo(), session_id: "elsewhere" });
  await restore(root, id);

  await playHooks([sh("ls")], { cwd: join(root, "src"), session_id: "rival" });
  await expect(restore(root, id)).rejects.toThrow(/another agent is at work .*\(session rival\)/);
  await restore(root, id, { force: true });
  process.env.CLAUDE_CODE_SESSION_ID = "rival";
  await restore(root, id);

  delete process.env.CLAUDE_CODE_SESSION_ID;
  await cellIn(root, "rival").update(({ steps }) => Object.assign(steps[0], { at: Date.now() - 600_000 }));
  await restore(root, id);
});

test("for a client's session, the client says whether it is at work", async () => {
  const root = repo({ a: "1" });
  const { id } = await take(root);
  await playHooks([sh("ls")], { cwd: root, session_id: "rival" });
  put(transcriptsDir(root), { "rival.jsonl": "" });
  const says = (status) =>
    put(process.env.CLAUDE_CONFIG_DIR, {
      [`sessions/${process.pid}.json`]: JSON.stringify({ pid: process.pid, sessionId: "rival", cwd: root, status }),
    });
  says("busy");
  await expect(restore(root, id)).rejects.toThrow("session rival");
  says("idle");
  await restore(root, id);
});
