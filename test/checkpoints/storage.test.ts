// The space that checkpoints take, their lock, and what removing them may delete.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { chmodSync, cpSync, existsSync, mkdirSync, renameSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { globSync } from "tinyglobby";
import { afterEach, expect, test, vi } from "vitest";
import which from "which";
import { expireCheckpoints } from "../../src/checkpoints/expire";
import { removeAllCheckpoints } from "../../src/checkpoints/ownership";
import { CheckpointRepository, checkpointsDir, checkpointsOf } from "../../src/checkpoints/repository";
import { listCheckpoints } from "../../src/checkpoints/restore";
import { storeDir } from "../../src/files/paths";
import { contents, git, put, repo, restore, stored, take } from "../support/repo";
import { attractor } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";

afterEach(vi.unstubAllEnvs);

const MB = 1e6;
const IN_A_YEAR = Date.now() + 365 * 86_400_000;
const limitTo = (bytes) => put(storeDir(), { "config.json": JSON.stringify({ checkpointLimitBytes: bytes }) });
const ids = (root) => checkpointsOf(root).map(({ id }) => id);
const storedFiles = () => globSync("**", { cwd: checkpointsDir(), absolute: true, dot: true });
const storedBytes = () => storedFiles().reduce((sum, path) => sum + statSync(path).size, 0);

/** A checkpoint that adds a megabyte to the store. */
async function grow(root, kind) {
  put(root, { data: randomBytes(MB) });
  return take(root, kind === "automatic" ? { green: { step: 1, at: Date.now() + 1000 } } : {});
}

/** Puts a git on the PATH that runs `script` once it has copied files. */
function afterCopying(script) {
  const folder = scratchDir();
  const wrapper = `#!/bin/sh\n'${which.sync("git")}' "$@" || exit\ncase "$*" in *"update-index --add"*) ${script};; esac\n`;
  put(folder, { git: wrapper });
  chmodSync(join(folder, "git"), 0o755);
  return `${folder}:${process.env.PATH}`;
}

test("over the limit, the oldest automatic checkpoints of any project go first", async () => {
  limitTo(3.7 * MB);
  const [one, two] = [repo(), repo()];
  const manual = await grow(one, "manual");
  await grow(two, "automatic");
  const later = [await grow(one, "automatic"), await grow(one, "automatic")];
  expect([ids(one), ids(two)]).toEqual([[manual.id, ...later.map(({ id }) => id)], []]);
  expect(storedBytes()).toBeLessThan(3.7 * MB);
});

test("an automatic checkpoint never pushes out a manual one, and a manual one pushes out the oldest", async () => {
  limitTo(2.5 * MB);
  const root = repo();
  const [first, second] = [await grow(root, "manual"), await grow(root, "manual")];
  expect((await grow(root, "automatic")).withoutFiles).toContain("no room");
  expect(ids(root)).toEqual([first.id, second.id]);
  const third = await grow(root, "manual");
  expect(ids(root)).toEqual([second.id, third.id]);
  expect(storedBytes()).toBeLessThan(2.5 * MB);
});

test("a project that cannot fit pushes nothing out, and the latest undo stays whatever its size", async () => {
  limitTo(0.5 * MB);
  const root = repo({ a: "1" });
  const { id } = await take(root);
  expect((await grow(root, "manual")).withoutFiles).toContain("checkpointLimitBytes");
  const before = contents(root);
  const { undo } = await restore(root, id);
  await expireCheckpoints(30);
  await restore(root, undo);
  expect(contents(root)).toEqual(before);
});

test("a lowered limit is applied when the store is tidied", async () => {
  const root = repo();
  const [, kept] = [await grow(root, "automatic"), await grow(root, "automatic")];
  limitTo(1.5 * MB);
  await expireCheckpoints(30);
  expect(ids(root)).toEqual([kept.id]);
});

test.each([
  ["a file changed meanwhile", "touch a", () => ({ green: { step: 1, at: Date.now() } })],
  ["it took too long", "exec sleep 30", () => ({ budget: { megabytes: 500, seconds: 2 } })],
  ["git failed", "exit 3", () => ({})],
])("a snapshot that is dropped because %s frees its space", async (_, script, options) => {
  const [fresh, used] = [repo({ a: "1" }), repo({ a: "1" })];
  const { id } = await take(used);
  vi.stubEnv("PATH", afterCopying(script));
  for (const root of [fresh, used]) {
    put(root, { data: randomBytes(MB) });
    await take(root, options());
  }
  expect([ids(fresh), ids(used)]).toEqual([[], [id]]);
  expect(storedBytes()).toBeLessThan(0.1 * MB);
});

/** A process that has copied the files, and has been stopped before it could list them. */
async function stoppedSnapshot(root) {
  const copied = join(scratchDir(), "copied");
  const env = { ...process.env, PATH: afterCopying(`kill -STOP $PPID; touch ${copied}`) };
  const child = spawn(process.execPath, [join(ROOT, "dist/cli.js"), "checkpoint"], { cwd: root, env });
  await expect.poll(() => existsSync(copied), { timeout: 30_000 }).toBe(true);
  return child;
}

test("the lock of a snapshot that is still running is not taken over, however old it looks", async () => {
  const root = repo({ a: "slow" });
  const child = await stoppedSnapshot(root);
  const exited = once(child, "exit");
  for (const path of storedFiles()) utimesSync(path, 1e9, 1e9);
  const tidied = expireCheckpoints(30).then(() => "tidied");
  const first = await Promise.race([tidied, sleep(1500, "waiting")]);
  child.kill("SIGCONT");
  await Promise.all([exited, tidied]);
  expect(first).toBe("waiting");
  put(root, { a: "2" });
  await restore(root, "latest");
  expect(contents(root)).toEqual({ a: "slow" });
});

test("a killed snapshot holds nobody up, and `--delete all` frees what it left", async () => {
  const root = repo({ data: randomBytes(MB) });
  const child = await stoppedSnapshot(root);
  child.kill("SIGKILL");
  await once(child, "exit");
  expect(storedBytes()).toBeGreaterThan(MB);
  await attractor(["checkpoints", "--delete", "all"], { cwd: root });
  expect(storedFiles()).toEqual([]);
});

test.each([
  ["expiry", () => expireCheckpoints(30, IN_A_YEAR)],
  ["a purge", removeAllCheckpoints],
])("%s deletes only what we wrote", async (_, remove) => {
  const root = repo({ a: "1" });
  await take(root);
  const { folder } = new CheckpointRepository(root);
  for (const copy of [`${folder}-copy`, `${folder}2`]) cpSync(folder, copy, { recursive: true });
  put(checkpointsDir(), { "run1/model.pt": "mine", "run~2/checkpoints.json": "[1]", "run~2/git/notes": "mine", a: "" });
  put(folder, { "notes.txt": "mine" });
  const mine = storedFiles().filter((path) => !path.startsWith(`${folder}/`) || path.endsWith("notes.txt"));
  await remove();
  expect(storedFiles().sort()).toEqual(mine.sort());
});

test("a purge also removes a repository whose list is damaged", async () => {
  const root = repo({ a: "1" });
  await take(root);
  put(new CheckpointRepository(root).folder, { "checkpoints.json": '{"version":1,"root":"/ho' });
  removeAllCheckpoints();
  expect(existsSync(checkpointsDir())).toBe(false);
});

/** Saves `paths` as release 0.1.0 did. */
function oldCheckpoint(root, paths) {
  const { folder, gitDir } = new CheckpointRepository(root);
  mkdirSync(gitDir, { recursive: true });
  git(gitDir, "init", "-q", "--bare");
  put(gitDir, { "info/attributes": "* -text -eol -filter -ident -working-tree-encoding\n" });
  const own = (...args) => git(root, "--git-dir", gitDir, "--work-tree", root, ...args).trim();
  own("update-index", "--add", ...paths);
  const commit = own("commit-tree", own("write-tree"), "-m", '{"unsaved":[],"touched":[]}');
  own("update-ref", "refs/checkpoints/bcdfgh", commit);
  const head = git(root, "rev-parse", "HEAD").trim();
  const checkpoints = [{ id: "bcdfgh", at: Date.now(), head, kind: "manual", files: paths.length }];
  put(folder, { "checkpoints.json": JSON.stringify({ version: 1, root, checkpoints }) });
  return "bcdfgh";
}

test("a checkpoint from 0.1.0 is listed, restored, followed through a rename and expired", async () => {
  const [root, renamed] = [repo({ "web/a": "1", "api/b": "1" }), join(scratchDir(), "renamed")];
  git(root, "sparse-checkout", "set", "web");
  const id = oldCheckpoint(root, ["web/a"]);
  git(root, "sparse-checkout", "disable");
  put(root, { "web/a": "2" });
  chmodSync(join(root, "web/a"), 0o600);
  expect(await listCheckpoints(root)).toMatchObject([{ id }]);
  await expireCheckpoints(30);
  renameSync(root, renamed);
  await restore(renamed, "latest");
  expect(contents(renamed)).toEqual({ "web/a": "1", "api/b": "1" });
  expect(statSync(join(renamed, "web/a")).mode & 0o777).toBe(0o600);
  await expireCheckpoints(30, IN_A_YEAR);
  expect(storedFiles()).toEqual([]);
});

test("a home folder that 0.1.0 saved is restored only by force, and nothing more is copied or deleted", async () => {
  const home = repo({ ".bashrc": "1" }, process.env.HOME);
  const id = oldCheckpoint(home, [".bashrc"]);
  put(home, { ".bashrc": "2", "tax.pdf": "HUSH" });
  await expect(restore(home, id)).rejects.toThrow("home folder");
  expect((await restore(home, id, { force: true })).changes).toEqual([{ path: ".bashrc", action: "overwrite" }]);
  expect(stored(home)).not.toContain("HUSH");
});
