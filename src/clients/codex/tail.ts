// The last lines of a session file, read backwards so that a hook takes no longer in a long session.
import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { parseRecord } from "./records";
import { parseObject } from "./results";

const CHUNK_BYTES = 64 * 1024;
/** A record's types are among its first keys. Looking only there spares us parsing the records that we pass over. */
const OPENING_BYTES = 400;
const TURN_START = /"type":\s*"task_started"/;
const CALL = /"type":\s*"(?:function|custom_tool|local_shell)_call"/;
const ENDING = /"type":\s*"(?:CommandExecution|FileChange)"/;
const UNUSED = /"type":\s*"(?:reasoning|token_count|world_state|thread_settings_applied|compacted)"/;

/** Codex keeps at most 1 MB of a command's output. */
const MAX_BYTES = 4 * 1024 * 1024;
const MAX_CALLS = 40;

/** Each line from the last to the first, or to the one that is `limit` bytes from the end. */
function* linesBackwards(path: string, limit = Number.POSITIVE_INFINITY): Generator<Buffer> {
  // Opening a named pipe would wait for its writer.
  const descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const { size } = fstatSync(descriptor);
    let pieces: Buffer[] = [];
    for (let end = size; end > 0; end -= CHUNK_BYTES) {
      if (size - end >= limit) return;
      let chunk = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, end));
      readSync(descriptor, chunk, 0, chunk.length, end - chunk.length);
      for (let at = chunk.lastIndexOf(10); at >= 0; at = chunk.lastIndexOf(10)) {
        yield Buffer.concat([chunk.subarray(at + 1), ...pieces]);
        pieces = [];
        chunk = chunk.subarray(0, at);
      }
      pieces.unshift(chunk);
    }
    yield Buffer.concat(pieces);
  } finally {
    closeSync(descriptor);
  }
}

const openingOf = (line: Buffer) => line.toString("latin1", 0, OPENING_BYTES);

/**
 * The records that an earlier hook may not have seen, oldest first. A hook has run for each command or patch that ended,
 * and reported all before it, so they reach back to the second latest response that has one, or to the start of the turn.
 */
export function recentRecords(path: string): unknown[] {
  const records: unknown[] = [];
  let calls = 0;
  let hooked = 0;
  let hasEnding = false;
  for (const line of linesBackwards(path, MAX_BYTES)) {
    const opening = openingOf(line);
    const isCall = CALL.test(opening);
    if (TURN_START.test(opening) || (!isCall && (hooked >= 2 || calls >= MAX_CALLS))) break;
    if (UNUSED.test(opening)) continue;
    records.push(parseObject(line.toString()));
    if (isCall) calls++;
    if (isCall && hasEnding) hooked++;
    hasEnding = !isCall && (hasEnding || ENDING.test(opening));
  }
  return records.reverse();
}

/** Whether `codex exec` began the present turn. It can resume a session that a person began. */
export function isTurnOfJob(path: string): boolean {
  for (const line of linesBackwards(path)) {
    if (!TURN_START.test(openingOf(line))) continue;
    return parseRecord(parseObject(line.toString()))?.payload.turn_attribution?.turn_trigger === "exec";
  }
  return false;
}
