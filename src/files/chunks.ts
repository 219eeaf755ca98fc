import { closeSync, createReadStream, openSync, readSync, statSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";

/** A file's bytes from `start` on. A stream hands each read to another thread, which costs more than the read does. */
export async function* readChunks(path: string, start: number | undefined, size: number): AsyncGenerator<Buffer> {
  // A pipe may keep its reader waiting.
  if (!statSync(path).isFile()) return yield* createReadStream(path, { start, highWaterMark: size });
  const file = openSync(path, "r");
  try {
    for (let position = start ?? 0; ; ) {
      const chunk = Buffer.allocUnsafe(size);
      const length = readSync(file, chunk, 0, size, position);
      if (length === 0) return;
      position += length;
      yield chunk.subarray(0, length);
      // Signals and a closed pipe are noticed only between turns.
      await nextTurn();
    }
  } finally {
    closeSync(file);
  }
}
