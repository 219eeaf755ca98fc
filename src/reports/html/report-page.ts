// The report as a page. Each session's steps are a block of their own, which the browser reads only when it is opened.
import { gzipSync } from "node:zlib";
import type { Report } from "../replay/overview";
import type { Details } from "../replay/report";
import { many } from "../wording";
import { type Block, pageDocument } from "./document";

export interface ReportPageData extends Report {
  /** What was left out. */
  notes: string[];
  /** Whether the hooks watched this session, so that its steers were really given. */
  live: boolean;
}

/** With the script and the styles, a page stays under 15 MB. */
const MAX_DATA_BYTES = 14_000_000;

const bytesOf = (text: string) => Buffer.byteLength(text);

/** Steps stay plain text while they fit, so that one can search the file before sharing it. */
export function reportPage(data: ReportPageData, details: Details, maxBytes = MAX_DATA_BYTES): string {
  let room = maxBytes - bytesOf(JSON.stringify(data));
  const texts = data.sessions.map((session) => `[${details.get(session)?.join() ?? ""}]`);
  const isPacked = texts.reduce((sum, text) => sum + bytesOf(text), 0) > 0.95 * room;
  const blocks: Block[] = [];
  for (const [i, json] of texts.entries()) {
    const text = isPacked ? gzipSync(json).toString("base64") : json;
    room -= bytesOf(text) + 80;
    if (room < 0 && blocks.length > 0) break;
    blocks.push({ id: `steps-${i}`, type: isPacked ? "application/gzip" : "application/json", text });
  }
  const left = texts.length - blocks.length;
  const omission = `To keep this page small, the ${many(left, "session")} with least to report open without their steps.`;
  return pageDocument({ page: "report", ...data, notes: left > 0 ? [...data.notes, omission] : data.notes }, blocks);
}
