import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { filesIn, type Part } from "./parts";

const sha256 = (data: string | Buffer) => createHash("sha256").update(data).digest("hex");

/** The SHA-256 of what `sha256sum` prints for the folder's files, in order of their paths. */
const checksumOf = (folder: string): string =>
  sha256(
    filesIn(folder)
      .map((file) => `${sha256(readFileSync(join(folder, file)))}  ${file}\n`)
      .join(""),
  );

export function intact({ folder, checksum }: Part): boolean {
  try {
    return checksumOf(folder) === checksum;
  } catch {
    // A file that cannot be read is as bad as a wrong one, and is repaired the same way.
    return false;
  }
}
