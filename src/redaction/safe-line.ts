import { oneLine, printable } from "../text/text";
import { redact } from "./redact";

const MARGIN = 2000;

/**
 * Text as it may be stored: redacted, on one line, and at most `limit` long. It is redacted before it is cut,
 * because half a secret is not recognised as one. A path is cut at its start.
 */
export function safeLine(text: string, limit: number, isPath = false): string {
  const bound = limit + MARGIN;
  // Of a word that crosses the bound we keep nothing.
  const cut = text.length > bound ? Math.max(text.lastIndexOf(" ", bound), text.lastIndexOf("\n", bound)) : -1;
  const line = oneLine(redact(printable(text.slice(0, cut > limit ? cut : bound))), isPath ? bound : limit);
  return line.length > limit ? `…${line.slice(1 - limit)}` : line;
}
