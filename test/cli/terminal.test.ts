// What a person meets at a terminal: its width, Ctrl-C, and advice that can be typed as it stands.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readdirSync, watch } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { createMonitor } from "../../src/index";
import { fixed } from "../../src/reports/figures";
import { repo } from "../support/repo";
import { attractor, attractorJson } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";
import { newMachine } from "../support/setup";

test("a figure is never a negative zero", () => {
  expect([fixed(-0.0004, 3), fixed(-0.004, 3), fixed(0.126, 2)]).toEqual(["0.000", "-0.004", "0.13"]);
  fc.assert(
    fc.property(fc.double({ min: -0.02, max: 0.02, noNaN: true }), (value) => !/^-0\.0+$/.test(fixed(value, 2))),
    { seed: 1 },
  );
});

test("tables fit a narrow terminal, stay whole in a pipe, and show ids that commands accept", async () => {
  const [cwd, session] = [repo({ "a.txt": "a" }), randomUUID()];
  const monitor = createMonitor({ session, project: cwd });
  for (const word of ["one", "two", "three"]) await monitor.recordState(`Reading part ${word} of the login handler`);
  await monitor.checkpoint();
  for (const command of ["sessions", "checkpoints", "trajectory"]) {
    const rowsAt = async (COLUMNS) => (await attractor([command], { cwd, env: { COLUMNS } })).stdout.split("\n");
    const [narrow, whole] = [await rowsAt("40"), await rowsAt("")];
    expect(whole.join()).not.toContain("…");
    expect(narrow).toHaveLength(whole.length);
    expect(Math.max(...narrow.map((row) => row.length))).toBe(40);
    expect(narrow[0]).toMatch(/…$/);
  }
  const shown = (await attractor(["sessions"])).stdout.split("\n")[1].split(" ")[0];
  expect(shown).toHaveLength(8);
  for (const command of ["status", "regime", "portrait", "mode"])
    expect(await attractorJson([command, "--session", shown])).toMatchObject({ sessionId: session });
});

test("a session with no steps is not dated 1970", async () => {
  const before = Date.now() - 60_000;
  await attractorJson(["checkpoint"]);
  expect((await attractorJson(["sessions"]))[0].updatedAt).toBeGreaterThan(before);
});

test.each(["demo", "doctor"])("Ctrl-C in %s leaves no scratch store", async (command) => {
  const TMPDIR = scratchDir();
  const env = { ...process.env, ...newMachine(), TMPDIR };
  const watcher = watch(TMPDIR);
  const child = spawn(process.execPath, [join(ROOT, "dist/cli.js"), command], { env, stdio: "ignore" });
  watcher.on("change", (_, name) => {
    if (!name.startsWith("attractor-")) return;
    watcher.close();
    child.kill("SIGINT");
  });
  await once(child, "exit");
  expect(child.killed).toBe(true);
  expect(readdirSync(TMPDIR).filter((name) => name.startsWith("attractor-"))).toEqual([]);
});

test("before an install, advice names only what exists", async () => {
  const demo = await attractor(["demo"], { env: { npm_lifecycle_event: "start" } });
  expect(demo.stdout).toContain("npm start -- install");
  const { checks } = JSON.parse((await attractor(["doctor", "--json"], { env: newMachine() })).stdout);
  expect(checks.find(({ name }) => name === "path").remedy).toContain("attractor install");
});

test("asking for a perturbation makes no session", async () => {
  await attractorJson(["perturb"]);
  expect(await attractorJson(["sessions"])).toEqual([]);
});

test("a pipe gets no colours, also where CI is set, unless they are forced", async () => {
  const coloured = async (env) =>
    (await attractor(["replay", join(ROOT, "sessions")], { env: { NO_COLOR: "", ...env } })).stdout.includes("\u001b[");
  expect([await coloured({ CI: "true", FORCE_COLOR: "" }), await coloured({ FORCE_COLOR: "1" })]).toEqual([
    false,
    true,
  ]);
});
