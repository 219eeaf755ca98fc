import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { attractor } from "../support/run";
import { scratchDir } from "../support/scratch";

test("the demo leaves nothing behind, nor does a job that its hooks started", async () => {
  const temporary = scratchDir();
  expect(await attractor(["demo"], { env: { TMPDIR: temporary } })).toMatchObject({ code: 0, stderr: "" });
  // Time for a straggler to write.
  await sleep(2000);
  expect([...readdirSync(temporary), ...readdirSync(process.env.HOME)]).toEqual([]);
});
