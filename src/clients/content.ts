// What the payloads and saved sessions of all clients have in common.
import * as z from "zod/mini";

/** A field that we can do without: any other value reads as absent. */
export const lenient = <T extends z.ZodMiniType>(schema: T) => z.catch(z.optional(schema), undefined);

export const toolInput = z.catch(z.record(z.string(), z.unknown()), {});

/** The text of a string or a list of blocks. An image stands as a mark that differs from one image to the next. */
export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (!Array.isArray(content)) return content == null ? "" : JSON.stringify(content);
  return content
    .map((block) => {
      if (typeof block?.text === "string") return block.text;
      return block?.type === "image" ? `[image, ${String(block.source?.data ?? "").length} bytes]` : "";
    })
    .filter(Boolean)
    .join("\n");
}

/** As `textOf`, without the marks for images. */
export const wordsOf = (content: unknown): string =>
  textOf(Array.isArray(content) ? content.filter((block) => block?.type === "text") : content);

/** Removes each `<name>…</name>`, in linear time even when the tags are never closed. */
export function withoutTag(text: string, name: string): string {
  const close = `</${name}>`;
  let kept = "";
  let from = 0;
  for (;;) {
    const start = text.indexOf(`<${name}>`, from);
    const end = start < 0 ? -1 : text.indexOf(close, start);
    if (end < 0) return kept + text.slice(from);
    kept += text.slice(from, start);
    from = end + close.length;
  }
}

export function parsePayload<T>(json: string, schema: z.ZodMiniType<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(json.replace(/^\ufeff/, ""));
  } catch {
    // The parser's own message quotes the text, which may be private.
    throw new Error(json.trim() ? "the payload is not valid JSON" : "the payload is empty");
  }
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new Error(`the payload has a bad value at "${parsed.error.issues[0]?.path.join(".")}"`);
  return parsed.data;
}
