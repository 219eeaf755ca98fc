import { readSync } from "node:fs";
import { errorCode, sleep } from "./files";

const MAX_BYTES = 64 * 1024 * 1024;
const CHUNK_BYTES = 64 * 1024;

/** All of standard input. Not through process.stdin, whose streams take longer to load than a hook takes to run. */
export function readStdin(): string {
  const chunks: Buffer[] = [];
  for (let size = 0; size <= MAX_BYTES; ) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = readChunk(chunk);
    if (length === 0) return Buffer.concat(chunks).toString();
    chunks.push(chunk.subarray(0, length));
    size += length;
  }
  throw new Error(`the input is over the limit of ${MAX_BYTES / 2 ** 20} MB`);
}

function readChunk(chunk: Buffer): number {
  for (;;) {
    try {
      return readSync(0, chunk);
    } catch (error) {
      // Windows reports the end of a pipe as an error, and a non-blocking pipe reports "not yet" as one.
      if (errorCode(error) === "EOF") return 0;
      if (errorCode(error) !== "EAGAIN") throw error;
      sleep(1);
    }
  }
}
