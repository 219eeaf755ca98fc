import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmdirSync,
} from "node:fs";

export const PRIVATE_FILE = 0o600;

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | null)?.code;

export function makePrivateDir(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Whether it was removed. It may be missing, hold something, or be a link or mount point that the user made. */
export function removeIfEmpty(folder: string): boolean {
  try {
    if (!lstatSync(folder).isDirectory()) return false;
    rmdirSync(folder);
    return true;
  } catch {
    return false;
  }
}

/** Blocks the thread. For the short waits of synchronous code. */
export const sleep = (ms: number): void => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** A UTF-8 file without its byte order mark, or undefined if there is none. */
export const readText = (path: string): string | undefined =>
  unlessMissing(() => readFileSync(path, "utf8").replace(/^\ufeff/, ""));

export const readBytes = (path: string): Uint8Array | undefined => unlessMissing(() => readFileSync(path));

/** A file that a person saved. Windows PowerShell writes UTF-16; any other encoding is refused, and not guessed at. */
export function decodeText(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    // As a stream, so that a character cut off at the very end is no error.
    return new TextDecoder(encoding, { fatal: true }).decode(bytes, { stream: true });
  } catch {
    throw new Error("it is not text in UTF-8 or UTF-16");
  }
}

/** The names in a folder; none if it does not exist. */
export const listDir = (path: string): string[] => unlessMissing(() => readdirSync(path)) ?? [];

/** At most the first `bytes` of a file; nothing if it does not exist. */
export function readHead(path: string, bytes: number): string {
  const descriptor = unlessMissing(() => openSync(path, "r"));
  if (descriptor === undefined) return "";
  try {
    const buffer = Buffer.allocUnsafe(bytes);
    return buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, bytes, 0));
  } finally {
    closeSync(descriptor);
  }
}

/** A file's text, or only `bytes` from each end of a larger one. The cut falls between lines. */
export function readEnds(path: string, bytes: number): string {
  // Opening a named pipe would wait for its writer.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(descriptor);
    const read = (position: number, length: number) => {
      const buffer = Buffer.allocUnsafe(length);
      return buffer.toString("utf8", 0, readSync(descriptor, buffer, 0, length, position));
    };
    if (size <= 2 * bytes) return read(0, size);
    const [head, tail] = [read(0, bytes), read(size - bytes, bytes)];
    return head.slice(0, head.lastIndexOf("\n") + 1) + tail.slice(tail.indexOf("\n") + 1);
  } finally {
    closeSync(descriptor);
  }
}
