// A restore tells the truth, and works when the project is in a bad way.
import { chmodSync, chownSync, cpSync, existsSync, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { listCheckpoints } from "../../src/checkpoints/restore";
import { commitAll, contents, git, put, repo, restore, stored, take } from "../support/repo";
import { attractor } from "../support/run";
import { scratchDir } from "../support/scratch";

afterEach(vi.unstubAllEnvs);

const paths = (entries) => entries.map(({ path }) => path);
const modeOf = (root, path) => statSync(join(root, path)).mode & 0o777;

/** The branch `other` changes the same line as the present one, and adds a file. */
function forked() {
  const root = repo({ a: "base" });
  git(root, "checkout", "-qb", "other");
  put(root, { a: "other", b: "other" });
  commitAll(root);
  git(root, "checkout", "-q", "-");
  put(root, { a: "ours" });
  commitAll(root);
  return root;
}

test.each([
  ["a merge", ["merge other"]],
  ["a merge", ["merge -X ours --no-commit other"]],
  ["a squash merge", ["merge -X ours --squash other"]],
  ["a rebase", ["rebase other"]],
  ["a rebase", ["rebase --apply other"]],
  ["a cherry-pick", ["cherry-pick other"]],
  ["a revert", ["revert --no-commit HEAD"]],
  ["a merge with conflicts", ["restore --source other a", "stash", "checkout HEAD~", "stash pop"]],
])("it refuses during %s, even by force: %s", async (name, commands) => {
  const root = join(scratchDir(), "linked");
  git(forked(), "worktree", "add", "-q", root);
  const { id } = await take(root);
  for (const command of commands) {
    try {
      git(root, ...command.split(" "));
    } catch {
      // A conflict is what is wanted.
    }
  }
  const before = contents(root);
  await expect(restore(root, id, { force: true })).rejects.toThrow(`${name} is in progress`);
  expect(contents(root)).toEqual(before);
});

test("it names each unsaved thing that has changed or gone, and no other", async () => {
  const root = repo({ ".gitignore": ".env\n*.db\ndata/\ncache/\n", ".env.test": "1", ".npmrc": "1", "tls.key": "1" });
  put(root, { ".env": "1", "app.db": "1", "same.db": "1", "data/deep/a.csv": "1", "cache/a": "1" });
  for (const name of ["nested", "still"]) repo({ a: "1" }, join(root, name));
  const { id } = await take(root);
  expect((await restore(root, id)).leftAlone).toEqual([]);
  put(root, {
    ".env": null,
    ".env.test": "2",
    "tls.key": null,
    "app.db": "2",
    "data/deep/a.csv": "2",
    "nested/a": "2",
  });
  const { leftAlone } = await restore(root, id);
  expect(paths(leftAlone)).toEqual([".env", ".env.test", "app.db", "data", "nested", "tls.key"]);
  const { stdout } = await attractor(["restore", id, "--yes"], { cwd: root });
  expect(stdout).toMatch(/leave +\.env \(it is gone.*data\/deep\/a\.csv has changed.*6 paths could not be put back/s);
});

test.each([
  ["widened", ["add", "api/v2"]],
  ["ended", ["disable"]],
])("nothing is deleted that came when a sparse checkout was %s", async (_, command) => {
  const root = repo({ "web/a": "1", "api/top": "1", "api/v2/b": "1" });
  git(root, "sparse-checkout", "set", "--sparse-index", "web");
  const { id } = await take(root);
  git(root, "sparse-checkout", ...command);
  put(root, { "web/a": "2", "web/new": "2" });
  await restore(root, id);
  expect(contents(root)).toEqual({ "web/a": "1", "api/top": "1", "api/v2/b": "1" });
});

test("what a narrower sparse checkout took away is named, and stays away", async () => {
  const root = repo({ "web/a": "1", "api/b": "1" });
  const { id } = await take(root);
  git(root, "sparse-checkout", "set", "web");
  expect(await restore(root, id)).toMatchObject({ changes: [], leftAlone: [{ path: "api/b" }] });
});

test("files and folders come back with their permissions, from a restore and from its undo", async () => {
  const root = repo({ shared: "1", opened: "1", "vault/deep/a": "1" });
  const chmod = (modes) => Object.entries(modes).map(([path, mode]) => chmodSync(join(root, path), mode));
  const modes = (wanted) => Object.fromEntries(Object.keys(wanted).map((path) => [path, modeOf(root, path)]));
  const before = { shared: 0o664, opened: 0o600, vault: 0o700, "vault/deep": 0o750, "vault/deep/a": 0o400 };
  chmod(before);
  const { id } = await take(root);
  put(root, { vault: null, "mine/run": "2" });
  const after = { opened: 0o666, mine: 0o700, "mine/run": 0o710 };
  chmod(after);
  const { undo } = await restore(root, id);
  expect(modes(before)).toEqual(before);
  await restore(root, undo);
  expect(modes(after)).toEqual(after);
});

test.each([
  ["deleted", (root) => put(root, { ".git": null })],
  ["emptied", (root) => put(root, { ".git/HEAD": null })],
  ["left with a damaged index", (root) => put(root, { ".git/index": "rubbish" })],
  ["made anew", (root) => put(root, { ".git": null }) ?? repo({}, root)],
])("it works after .git was %s, inside another repository too", async (_, damage) => {
  const outer = repo({ outer: "1" });
  const root = repo({ ".gitignore": "*.log\n", "src/a": "1", "tracked.log": "1" }, join(outer, "shop"));
  put(root, { ".git/info/exclude": "mine\n", mine: "HUSH" });
  const { id } = await take(root);
  damage(root);
  put(root, { "src/a": "2", "src/b": "2", "new.log": "HUSH", "tracked.log": null });
  put(outer, { outer: "2" });
  expect(await listCheckpoints(join(root, "src"))).toMatchObject([{ id }]);
  const { undo } = await restore(join(root, "src"), "latest");
  const unsaved = { ".gitignore": "*.log\n", mine: "HUSH", "new.log": "HUSH" };
  expect(contents(root)).toEqual({ ...unsaved, "src/a": "1", "tracked.log": "1" });
  await restore(root, undo);
  expect(contents(root)).toEqual({ ...unsaved, "src/a": "2", "src/b": "2" });
  expect([contents(outer).outer, stored(root).includes("HUSH")]).toEqual(["2", false]);
});

test("it works in an empty folder made where the project was", async () => {
  const root = repo({ "src/a": "1" });
  await take(root);
  put(root, { ".": null });
  mkdirSync(root);
  await restore(root, "latest");
  expect(contents(root)).toEqual({ "src/a": "1" });
});

test("checkpoints follow a renamed project, although another has taken its place", async () => {
  const [root, renamed] = [repo({ a: "1" }), join(scratchDir(), "renamed")];
  const first = await take(root);
  renameSync(root, renamed);
  await take(repo({ other: "1" }, root));
  put(renamed, { a: "2" });
  const second = await take(renamed);
  put(renamed, { a: "3", ".git": null });
  expect(await listCheckpoints(renamed)).toMatchObject([{ id: first.id }, { id: second.id }]);
  const { undo } = await restore(renamed, first.id);
  expect(contents(renamed)).toEqual({ a: "1" });
  await restore(renamed, undo);
  expect([contents(renamed), contents(root)]).toEqual([{ a: "3" }, { other: "1" }]);
});

test("after a move to another disk they are offered by id, but not to an unrelated project", async () => {
  const [root, moved, unrelated] = [repo({ a: "1" }), scratchDir(), repo()];
  const { id } = await take(root);
  cpSync(root, moved, { recursive: true });
  put(root, { ".": null });
  put(moved, { a: "2" });
  expect((await attractor(["checkpoints"], { cwd: moved })).stdout).toContain(id);
  expect((await attractor(["checkpoints"], { cwd: unrelated })).stdout).not.toContain(id);
  await expect(restore(unrelated, id)).rejects.toThrow("another project");
  await restore(moved, id);
  expect(contents(moved)).toEqual({ a: "1" });
});

test("`latest` is the newest that is not an undo", async () => {
  const root = repo({ a: "1" });
  await expect(restore(root, "latest")).rejects.toThrow("no automatic or manual checkpoint");
  await take(root);
  put(root, { a: "2" });
  const { id } = await take(root);
  put(root, { a: "3" });
  for (const _ of ["once", "again"]) expect((await restore(root, "latest")).id).toBe(id);
  expect(contents(root)).toEqual({ a: "2" });
});

test("the undo id comes before any change, and a declined restore stores nothing", async () => {
  const root = repo({ a: "1" });
  const { id } = await take(root);
  put(root, { a: "DECLINED" });
  await restore(root, id, { confirm: () => false });
  expect(stored(root)).not.toContain("DECLINED");
  const seen = [];
  const { undo } = await restore(root, id, { onStart: (id) => void seen.push(id, contents(root)) });
  expect(seen).toEqual([undo, { a: "DECLINED" }]);
  const { stdout } = await attractor(["restore", undo, "--yes"], { cwd: root });
  expect(stdout).toMatch(/`attractor restore \w{6}` undoes this restore\.\nRestored 1 file/);
});

test("the folder that the shell stands in is not removed", async () => {
  const root = repo({ a: "1" });
  await take(root);
  put(root, { "new/b": "2" });
  await attractor(["restore", "latest", "--yes"], { cwd: join(root, "new") });
  expect([contents(root), existsSync(join(root, "new"))]).toEqual([{ a: "1" }, true]);
});

test("settings given through git's variables count for the project, and not for the copies", async () => {
  const root = repo({ a: "1" });
  const ignore = join(scratchDir(), "ignore");
  writeFileSync(ignore, "mine\n");
  put(root, { mine: "HUSH", link: { link: "a" } });
  // Only root can give a folder away.
  if (process.getuid?.() === 0) {
    chownSync(root, 12345, 12345);
    expect((await take(root)).withoutFiles).toContain("dubious ownership");
  }
  const settings = Object.entries({ "safe.directory": root, "core.excludesFile": ignore, "core.symlinks": "false" });
  vi.stubEnv("GIT_CONFIG_COUNT", String(settings.length));
  for (const [i, [key, value]] of settings.entries()) {
    vi.stubEnv(`GIT_CONFIG_KEY_${i}`, key);
    vi.stubEnv(`GIT_CONFIG_VALUE_${i}`, value);
  }
  expect((await take(root)).files).toBe(2);
  put(root, { link: null });
  await restore(root, "latest");
  expect(contents(root)).toEqual({ a: "1", mine: "HUSH", link: { link: "a" } });
});
