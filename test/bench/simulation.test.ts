import { join } from "node:path";
import { expect, test } from "vitest";
import { run } from "../support/run";
import { ROOT } from "../support/scratch";

async function simulate(...args) {
  const { code, stdout, stderr } = await run(process.execPath, [
    join(ROOT, "bench/simulation.mjs"),
    "--json",
    "--runs",
    "5",
    ...args,
  ]);
  expect(code, stderr).toBe(0);
  return stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

test("clean runs of tool calls get their regime, and only the troubled ones a steer", async () => {
  const [{ matrix }] = await simulate("--noise", "0");
  for (const [regime, row] of Object.entries(matrix)) {
    const healthy = ["CONVERGING", "EXPLORING", "CYCLING"].includes(regime);
    expect(row, regime).toMatchObject({ [regime]: 5, steered: healthy ? 0 : 5 });
  }
});

test("the seed decides the runs", async () => {
  const withSeed = (seed) => simulate("--noise", "0.4", "--seed", seed);
  const first = await withSeed("1");
  expect(await withSeed("1")).toEqual(first);
  expect(await withSeed("2")).not.toEqual(first);
});
