import { join } from "node:path";
import { expect, test } from "vitest";
import { Monitor } from "../../src/monitor/monitor";
import { trajectoryFile } from "../../src/sessions/trajectory-file";
import { NO_BROWSER, openPage } from "../support/browser";
import { attractor, attractorJson } from "../support/run";
import { batchOf, read, stuckRun } from "../support/runs";
import { scratchDir } from "../support/scratch";

/** Stores steps without their vectors, as the blocking hook does. */
async function record(steps, agentId = null) {
  const store = trajectoryFile({ sessionId: "s", agentId, project: process.env.HOME });
  const monitor = new Monitor(store, { mode: "steer", capacity: 100, window: 8, model: async () => undefined });
  await monitor.observe({ type: "prompt", text: "Make the login test pass.", agentId, at: 1 });
  for (const [i, call] of steps.entries())
    await monitor.observe({ ...batchOf([{ ...call, id: `call-${i}` }]), agentId, at: i + 2 });
  await store.update(({ checkpoints }) => checkpoints.push({ id: "c0ffee", step: 1, at: 2 }));
}

test.each([100, 30])("marks start, present, goal, checkpoint and every steer, within %i columns", async (columns) => {
  await record(stuckRun(8));
  const { stdout } = await attractor(["portrait"], { env: { NO_COLOR: "1", COLUMNS: String(columns) } });
  const { steers, points } = await attractorJson(["portrait"]);
  const lines = stdout.split("\n");
  const frame = lines.filter((line) => line.startsWith("│")).join("");
  // The start, the present and the steers are all the same failing run, so they ask for the same store.
  expect([...frame.matchAll(/[>@*#!]/g)].flat().sort()).toEqual([...">@*#", ...steers.map(() => "!")].sort());
  expect(steers.length).toBeGreaterThan(1);
  expect(points).toHaveLength(17);
  expect(stdout).toContain("@ now, step 17: npm test");
  expect(lines.filter((line) => line.length > columns)).toEqual([]);
});

test("draws the subagent that is asked for, and names those there are", async () => {
  await record([read("a")]);
  await record(stuckRun(4), "x1");
  expect((await attractor(["portrait"])).stdout).toContain("too few steps");
  expect(await attractorJson(["portrait", "--session", "s", "--agent", "x1"])).toMatchObject({
    steps: 9,
    regime: "STUCK",
  });
  expect(await attractor(["portrait", "--agent", "x2"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("it has x1"),
  });
});

test.skipIf(NO_BROWSER)("its page shows the steers that were given, and the checkpoints", async () => {
  await record([read("a")]);
  await record(stuckRun(6), "x1");
  const path = join(scratchDir(), "portrait.html");
  await attractor(["portrait", "--html", path]);
  const page = await openPage(path);
  await page.getByText("the agent was told").waitFor();
  await page.getByRole("img", { name: "Phase portrait" }).getByText("goal").waitFor();
  await page.locator(".steps [aria-current]").first().click();
  await page.getByText("Checkpoint c0ffee").waitFor();
});
