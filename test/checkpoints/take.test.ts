// Taking checkpoints, by hand and after green tests, and removing them.
import { existsSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { globSync } from "tinyglobby";
import { afterEach, expect, test, vi } from "vitest";
import { deleteCheckpoints, expireCheckpoints } from "../../src/checkpoints/expire";
import { CheckpointRepository, checkpointsOf, updateCheckpoints } from "../../src/checkpoints/repository";
import { storeDir, trajectoryPath } from "../../src/files/paths";
import { cellIn, contents, put, repo, restore, stored, take } from "../support/repo";
import { attractor, run } from "../support/run";
import { attempt, playHooks, tests } from "../support/runs";
import { ROOT, scratchDir } from "../support/scratch";

afterEach(vi.unstubAllEnvs);

const marks = (root) => cellIn(root).read().checkpoints;

test("tests that pass after an edit leave a checkpoint of the agent's own work tree", async () => {
  const [project, own] = [repo({ a: "project" }), repo({ a: "own" })];
  await playHooks([tests([]), attempt(1), tests([])], { cwd: own }, { env: { CLAUDE_PROJECT_DIR: project } });
  await expect.poll(() => marks(project), { timeout: 60_000 }).toMatchObject([{ step: 3 }]);
  expect(checkpointsOf(own)).toMatchObject([{ id: marks(project)[0].id, kind: "automatic" }]);
});

test.each([
  ["edited", { "src/a": "2" }],
  ["added", { "src/new": "2" }],
  ["deleted", { "src/a": null }],
  ["deleted with its folder", { src: null }],
])("an automatic checkpoint is dropped if a file was %s after the tests", async (_, change) => {
  const root = repo({ "src/a": "1", b: "1" });
  const green = { step: 1, at: Date.now() };
  const { id } = await take(root, { green });
  await sleep(30);
  put(root, change);
  expect(await take(root, { green })).toBeUndefined();
  expect([marks(root), checkpointsOf(root)]).toMatchObject([[{ id }], [{ id }]]);
});

test.each([
  ["not in a git repository", () => [scratchDir()]],
  ["git ignores this folder", () => [join(repo({ ".gitignore": "*" }), "app")]],
  ["the largest is `big`", () => [repo({ a: "1", big: "x".repeat(2e6) }), { budget: { megabytes: 1, seconds: 60 } }]],
  ["took over 0 s", () => [repo({ a: "1" }), { budget: { megabytes: 1, seconds: 0 } }]],
])("only the trajectory is marked, and status and restore say why: %s", async (reason, arrange) => {
  const [folder, options] = arrange();
  put(folder, { file: "1" });
  const { id, withoutFiles } = await take(folder, options);
  expect(withoutFiles).toContain(reason);
  const { stdout } = await attractor(["status"], { cwd: folder });
  expect(stdout.replace(/\s+/g, " ")).toContain(`trajectory only (${withoutFiles})`);
  await expect(restore(folder, id)).rejects.toThrow(reason);
});

test("without git, it says so", async () => {
  const root = repo({ a: "1" });
  vi.stubEnv("PATH", scratchDir());
  expect((await take(root)).withoutFiles).toContain("not installed");
});

test("simultaneous checkpoints all succeed, after a killed git too, and the store is private", async () => {
  const root = repo({ a: "1" });
  await take(root);
  put(new CheckpointRepository(root).gitDir, { "packed-refs.lock": "" });
  const taken = await Promise.all([1, 2, 3, 4].map(() => take(root)));
  expect(taken.map(({ files }) => files)).toEqual([1, 1, 1, 1]);
  expect([marks(root).length, checkpointsOf(root).length]).toEqual([5, 5]);
  const written = globSync("**", { cwd: storeDir(), absolute: true, onlyFiles: false, dot: true });
  expect(written.filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test("checkpoints and marks are bounded, and neither kind pushes out the other", async () => {
  const root = repo({ a: "1" });
  const manual = await take(root);
  const automatic = [];
  for (let step = 1; step <= 52; step++) automatic.push((await take(root, { green: { step, at: Date.now() } })).id);
  for (let i = 0; i < 25; i++) await take(scratchDir(), { green: { step: 60, at: 0 } });
  expect(checkpointsOf(root).map(({ id }) => id)).toEqual([manual.id, ...automatic.slice(2)]);
  expect(
    marks(root)
      .map(({ id }) => id)
      .slice(0, -5),
  ).toEqual(automatic.slice(-20));
});

test("a deleted checkpoint's contents and mark go, and no steer offers it", async () => {
  const root = repo({ a: "first" });
  const first = await take(root);
  put(root, { a: "REGRETTED" });
  const second = await take(root);
  await deleteCheckpoints(new CheckpointRepository(root), ({ id }) => id === second.id);
  expect(stored(root)).not.toContain("REGRETTED");

  const failing = ["a", "b", "c", "d"];
  const run = failing.flatMap((_, i) => [attempt(i), tests(failing.slice(0, i + 1), 10 - i)]);
  const [steer] = await playHooks(run, { cwd: root });
  expect(steer.text).toContain(`attractor restore ${first.id}`);
  await restore(root, first.id);
  expect(contents(root)).toEqual({ a: "first" });
});

test("old checkpoints expire, without making their session look recent", async () => {
  const root = repo({ a: "1" });
  const [old, recent] = [await take(root), await take(root)];
  await updateCheckpoints(root, (all) => all.map((each) => (each.id === old.id ? { ...each, at: 0 } : each)));
  const lastUsed = Math.floor(Date.now() / 1000) - 3600;
  utimesSync(trajectoryPath("s1"), lastUsed, lastUsed);
  await run(process.execPath, [join(ROOT, "dist/hooks-job-tidy.js")]);
  expect([marks(root), checkpointsOf(root)]).toMatchObject([[{ id: recent.id }], [{ id: recent.id }]]);
  expect(statSync(trajectoryPath("s1")).mtimeMs).toBe(lastUsed * 1000);

  put(root, { ".": null });
  await expireCheckpoints(30, Date.now() + 31 * 86_400_000);
  expect(existsSync(new CheckpointRepository(root).folder)).toBe(false);
});
