import { oneLine, printable } from "../text/text";
import { withoutPrivate } from "./private";
import { redact, redactPath } from "./redact";
import { PLACEHOLDER } from "./values";

/** How much is read beyond the limit, to make up for what redaction takes out. */
const MARGIN = 1400;
/** What gives a secret away, such as the @ after a password in a URL, comes within this distance of it. */
const CONTEXT = 600;

/** The start of a text, redacted. If the text goes on, the last of what was read could not be judged and is left out. */
function redactedStart(text: string, length: number, mask: (text: string) => string): string {
  const safe = mask(printable(text.slice(0, length)));
  if (text.length <= length) return safe;
  const lastMask = safe.lastIndexOf(PLACEHOLDER);
  const judged = Math.max(safe.length - CONTEXT, lastMask < 0 ? 0 : lastMask + PLACEHOLDER.length);
  return `${safe.slice(0, judged).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** A session names the same few files and folders at nearly every step. */
const redactedPaths = new Map<string, string>();
const MAX_REMEMBERED_PATHS = 500;

function rememberedPath(path: string): string {
  if (redactedPaths.size === MAX_REMEMBERED_PATHS) redactedPaths.clear();
  const safe = redactedPaths.get(path) ?? redactPath(path);
  redactedPaths.set(path, safe);
  return safe;
}

/**
 * Text as it may be stored: redacted, on one line, and at most `limit` long. It is redacted before it is cut,
 * because half a secret is not recognised as one. A path is cut at its start.
 */
export function safeLine(text: string, limit: number, isPath = false): string {
  const bound = limit + MARGIN;
  const safe = redactedStart(withoutPrivate(text).trim(), bound, isPath ? rememberedPath : redact);
  const line = oneLine(safe, isPath ? bound : limit);
  return line.length > limit ? `…${line.slice(1 - limit)}` : line;
}
