import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Lends `work` a temporary store. Ctrl-C takes effect once `work` has ended, as a hook still running would make it anew. */
export async function withScratchStore<T>(name: string, work: (store: string) => Promise<T>): Promise<T> {
  let interrupted = false;
  const interrupt = () => {
    interrupted = true;
  };
  process.on("SIGINT", interrupt);
  const store = mkdtempSync(join(tmpdir(), `attractor-${name}-`));
  try {
    return await work(store);
  } finally {
    rmSync(store, { recursive: true, force: true });
    process.off("SIGINT", interrupt);
    if (interrupted) process.exit(130);
  }
}
