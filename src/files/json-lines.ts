// Streams a JSON Lines file whose writer may have been killed, or may have raced with another.

/** Longer lines are skipped. The largest real ones, which hold images, are a tenth of this. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;
const NEWLINE = 10;
const MAX_SEAMS = 8;

/**
 * Yields the values in each chunk together, which is much quicker than one at a time. `onUnreadable` is called for each
 * line that yields nothing, or only part of what it held.
 */
export async function* readJsonLines(bytes: AsyncIterable<Buffer>, onUnreadable?: () => void) {
  let pieces: Buffer[] = [];
  let size = 0;

  function endLine(values: unknown[]) {
    const tooLong = size > MAX_LINE_BYTES;
    const line = tooLong ? "" : (pieces.length === 1 ? String(pieces[0]) : Buffer.concat(pieces).toString()).trim();
    if (tooLong || (line && !parseLine(line, values))) onUnreadable?.();
    pieces = [];
    size = 0;
  }

  for await (const chunk of bytes) {
    const values: unknown[] = [];
    for (let from = 0; from < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, from);
      const piece = chunk.subarray(from, end < 0 ? undefined : end);
      size += piece.length;
      if (size <= MAX_LINE_BYTES) pieces.push(piece);
      if (end < 0) break;
      endLine(values);
      from = end + 1;
    }
    yield values;
  }
  const last: unknown[] = [];
  endLine(last);
  yield last;
}

/** Adds what the line holds to `values`, and says whether that was all of it. */
function parseLine(line: string, values: unknown[]): boolean {
  if (tryParse(line, values)) return true;
  // A record may follow a whole or torn one with no newline between. Only there can a brace follow neither
  // a colon, a comma nor a bracket; the client's usual first key marks the seam wherever it falls.
  const seams = [0];
  for (const { index } of line.matchAll(/(?<![:,[\s])\{"\w+":|\{"parentUuid":/g)) {
    if (index > 0 && seams.push(index) > MAX_SEAMS) break;
  }
  if (seams.length === 1) return false;
  return seams.map((at, i) => tryParse(line.slice(at, seams[i + 1]), values)).every(Boolean);
}

function tryParse(text: string, values: unknown[]): boolean {
  if (!text.startsWith("{") || !text.endsWith("}")) return false;
  try {
    values.push(JSON.parse(text));
    return true;
  } catch {
    return false;
  }
}
