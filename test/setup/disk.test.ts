// Filling a real disk takes privileges, so here the file system's report is scripted.
import { statfsSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { diskProblem } from "../../src/setup/disk";

vi.mock("node:fs", async (original) => ({ ...(await original()), statfsSync: vi.fn() }));

test.each([
  ["with room", {}, undefined],
  ["with no blocks left", { bavail: 3 }, "disk full"],
  ["with no inodes left", { ffree: 0 }, "disk full"],
  ["that reports no totals", { blocks: 0, bavail: 0, files: 0, ffree: 0 }, undefined],
])("a disk %s", (_, report, brief) => {
  statfsSync.mockReturnValue({ bsize: 4096, blocks: 1e6, bavail: 1e5, files: 1e5, ffree: 1e4, ...report });
  expect(diskProblem()?.brief).toBe(brief);
});
