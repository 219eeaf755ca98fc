import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll, vi } from "vitest";

export const ROOT = resolve(import.meta.dirname, "../..");

const made = [];
afterAll(async () => {
  // A hook's background job may still be writing there.
  for (const folder of made) await vi.waitFor(() => rmSync(folder, { recursive: true, force: true }), 30_000);
});

/** An empty folder that is removed when the test file ends. */
export function scratchDir() {
  made.push(realpathSync(mkdtempSync(join(tmpdir(), "attractor-test-"))));
  return made.at(-1);
}
