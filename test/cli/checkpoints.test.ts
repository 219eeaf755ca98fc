import { join } from "node:path";
import { expect, test } from "vitest";
import { contents, put, repo } from "../support/repo";
import { attractor, attractorJson, run } from "../support/run";
import { ROOT } from "../support/scratch";

async function changedRepo() {
  const cwd = repo({ kept: "1", edited: "1", removed: "1" });
  const { id } = await attractorJson(["checkpoint"], { cwd });
  put(cwd, { edited: "2", removed: null, "added\u001b[2J": "2" });
  return { cwd, id, changed: contents(cwd) };
}

test("with no terminal and no --yes, restore shows the changes and makes none", async () => {
  const { cwd, id, changed } = await changedRepo();
  const { code, stdout, stderr } = await attractor(["restore", id], { cwd, input: "y\n", env: { NO_COLOR: "1" } });
  expect(stdout).toMatch(/overwrite +edited\n +create +removed\n +delete +added\n/);
  expect([code, stderr]).toEqual([1, expect.stringContaining("--yes")]);
  expect(contents(cwd)).toEqual(changed);

  const { undo } = await attractorJson(["restore", id, "--yes"], { cwd });
  expect(contents(cwd)).toEqual({ kept: "1", edited: "1", removed: "1" });
  expect((await attractor(["restore", id], { cwd })).stdout).toContain("already as they were");
  expect(await attractorJson(["checkpoints"], { cwd })).toMatchObject([{ id: undo, kind: "undo" }, { id }]);
  await attractorJson(["restore", undo, "--yes"], { cwd });
  expect(contents(cwd)).toEqual(changed);
});

test.runIf(process.platform === "linux")("on a terminal it asks, and the default is no", async () => {
  const { cwd, id, changed } = await changedRepo();
  const command = `'${process.execPath}' '${join(ROOT, "dist/cli.js")}' restore ${id}`;
  const answer = (input) => run("script", ["-qec", command, "/dev/null"], { cwd, input });
  expect(await answer("\n")).toMatchObject({ code: 1, stdout: expect.stringContaining("[y/N]") });
  expect(contents(cwd)).toEqual(changed);
  expect(await answer("y\n")).toMatchObject({ code: 0 });
  expect(contents(cwd).edited).toBe("1");
});

test("a mistyped id deletes nothing, and `all` everything", async () => {
  const { cwd, id } = await changedRepo();
  const { code, stderr } = await attractor(["checkpoints", "--delete", id, "../nope"], { cwd });
  expect([code, stderr]).toEqual([1, expect.stringContaining('no checkpoint "../nope"')]);
  expect(await attractorJson(["checkpoints", "--delete", "all"], { cwd })).toEqual({ deleted: [id] });
  expect((await attractorJson(["regime"], { cwd })).checkpoint).toBeNull();
});
