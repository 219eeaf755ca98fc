// `store-0.1.0` is a store as release 0.1.0 wrote it, byte for byte, from its hooks and commands.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { readLog } from "../../src/files/log";
import { storeDir, trajectoryPath } from "../../src/files/paths";
import { attractor, attractorJson } from "../support/run";
import { attempt, playHooks, stuckRun, tests } from "../support/runs";

const OLD = join(import.meta.dirname, "store-0.1.0");
const old = (path) => JSON.parse(readFileSync(join(OLD, path), "utf8"));
const status = (id) => attractorJson(["status", "--session", id]);

beforeEach(() => cpSync(OLD, storeDir(), { recursive: true }));

test.each(["fixed", "stuck", "prose"])("the session %s keeps its goal, steps, steers and checkpoints", async (id) => {
  const { goal, total, regime, episodes, checkpoints } = old(`sessions/${id}.json`);
  const steers = episodes.flatMap((episode) => episode.steers);
  expect(await status(id)).toMatchObject({ goal: goal.text, steps: total, regime, steers, checkpoints });
  expect((await attractor(["portrait", "--session", id])).code).toBe(0);
});

test("its problems stand, those of a subagent too, until the work goes on and ends them", async () => {
  expect((await status("fixed")).problems).toEqual([]);
  const { problems, agents } = await status("stuck");
  expect(problems.map(({ kind }) => kind)).toEqual(expect.arrayContaining(["trouble", "false-claim"]));
  expect(agents[1]).toMatchObject({ agentId: "a1", regime: "DIVERGING" });

  await playHooks([attempt(9), tests([], 11)], { session_id: "stuck", cwd: "/app" });
  expect((await status("stuck")).problems).toEqual([]);
  expect(JSON.parse(readFileSync(trajectoryPath("stuck"), "utf8"))).toMatchObject({ version: 2, total: 9 });
  expect(readLog()).toEqual([]);
});

test("a trap still tells a new session what got past its failure", async () => {
  const [steer] = await playHooks(stuckRun(1), { session_id: "new", cwd: "/app" });
  expect(steer.text).toContain("went away after `npm run db:migrate`");
});

test("the memory keeps its basins", async () => {
  expect((await attractor(["context"])).stdout).toMatch(/checkout flow/i);
});
