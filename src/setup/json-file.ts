// JSON files that people edit by hand. One that does not parse is never written to.
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify } from "jsonc-parser";
import { isObject } from "./files";

export type JsonObject = Record<string, unknown>;

export function parseObject(path: string, text = ""): JsonObject {
  let value: unknown;
  try {
    value = JSON.parse(text.trim() || "{}");
  } catch {
    // The parser's own message quotes the text, which may hold keys.
    throw new Error(`${path} is not valid JSON, so it was left alone; correct it and try again`);
  }
  if (!isObject(value)) throw new Error(`${path} is not a JSON object, so it was left alone; correct it and try again`);
  return value;
}

/** `text`, changed no more than it takes to hold `wanted`. Adding a key and then removing it gives the same bytes. */
export function withContents(text: string, wanted: JsonObject): string {
  if (!text.trim()) return `${JSON.stringify(wanted, null, 2)}\n`;
  const original = text.trim();
  let result = original;
  for (const [path, value] of differences(JSON.parse(original), wanted)) {
    // The library's own formatting would rewrite the neighbouring lines too.
    const edits = modify(result, path, value, {}).map((edit) => {
      const lineStart =
        result
          .slice(0, edit.offset)
          .match(/\r?\n[ \t]*/g)
          ?.at(-1) ?? "";
      return { ...edit, content: edit.content.replace(/^,/, `,${lineStart}`) };
    });
    result = applyEdits(result, edits);
  }
  // A file that was evenly indented stays so.
  const tidy = (json: string) => JSON.stringify(JSON.parse(json), null, /\n([ \t]+)/.exec(original)?.[1] ?? 2);
  return text.replace(original, () => (tidy(original) === original ? tidy(result) : result));
}

function differences(from: unknown, to: unknown, path: string[] = []): [path: string[], value: unknown][] {
  if (!isObject(from) || !isObject(to)) return isDeepStrictEqual(from, to) ? [] : [[path, to]];
  const own = (object: JsonObject, key: string) => (Object.hasOwn(object, key) ? object[key] : undefined);
  return Object.keys({ ...from, ...to }).flatMap((key) => differences(own(from, key), own(to, key), [...path, key]));
}

/** The object under `key`, or an empty one. */
export const section = (parent: JsonObject, key: string): JsonObject => (isObject(parent[key]) ? parent[key] : {});
