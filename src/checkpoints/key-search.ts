// Looks inside the files that are about to be copied, for a private key under an innocent name.
import { closeSync, openSync, type PathLike, readSync } from "node:fs";
import { errorCode } from "../files/files";
import { holdsPrivateKey } from "../redaction/secret-files";
import { type Bytes, onDisk } from "./git";
import type { Listing } from "./listing";

const CHUNK_BYTES = 2 ** 20;
/** More than it takes to recognise a key, so that none is missed where two chunks meet. */
const OVERLAP_BYTES = 2 ** 14;

/** Moves those of `paths` that hold a key, or cannot be read, from the listing's files to what it withholds. */
export function withholdKeys({ root, files, withheld }: Listing, paths: Bytes[]): void {
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  for (const path of paths) {
    const reason = files.get(path)?.regular && reasonToWithhold(onDisk(root, path), buffer);
    if (!reason) continue;
    files.delete(path);
    withheld.set(path, reason);
  }
}

function reasonToWithhold(path: PathLike, buffer: Buffer): string | undefined {
  try {
    return hasKey(path, buffer) ? "it holds a private key" : undefined;
  } catch (error) {
    // Git, too, will find that it is gone.
    if (errorCode(error) === "ENOENT") return undefined;
    if (["EACCES", "EPERM", "EBUSY"].includes(errorCode(error) ?? "")) return "it could not be read";
    throw error;
  }
}

function hasKey(path: PathLike, buffer: Buffer): boolean {
  const descriptor = openSync(path, "r");
  try {
    let encoding: BufferEncoding | undefined;
    for (let position = 0; ; position += CHUNK_BYTES - OVERLAP_BYTES) {
      const length = readSync(descriptor, buffer, 0, CHUNK_BYTES, position);
      // Windows PowerShell writes UTF-16.
      encoding ??= buffer[0] === 0xff && buffer[1] === 0xfe ? "utf16le" : "latin1";
      if (holdsPrivateKey(buffer.toString(encoding, 0, length))) return true;
      if (length < CHUNK_BYTES) return false;
    }
  } finally {
    closeSync(descriptor);
  }
}
