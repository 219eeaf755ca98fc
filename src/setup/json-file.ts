// JSON files that people edit by hand. One that does not parse is never written to.
import { isDeepStrictEqual } from "node:util";
import { applyEdits, modify } from "jsonc-parser";
import { parseCommentedJson } from "../files/commented-json";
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
  const original = text.trim();
  const current = parseCommentedJson(original);
  if (current === undefined) return `${original && `${original}\n`}${JSON.stringify(wanted, null, 2)}\n`;
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  // After the last key, a new one would come between that and its comment.
  const options = commentsIn(original).length > 0 ? { getInsertionIndex: () => 0 } : {};

  let result = original;
  for (const [path, value] of differences(current, wanted)) {
    // The library's own formatting would rewrite the neighbouring lines too.
    const edits = modify(result, path, value, options).map((edit) => {
      const lineStart =
        result
          .slice(0, edit.offset)
          .match(/\r?\n[ \t]*/g)
          ?.at(-1) ?? "";
      const nextLineStart = /^\r?\n[ \t]*/.exec(result.slice(edit.offset))?.[0] ?? "";
      const isNewFirstKey = edit.length === 0 && edit.content.endsWith(",");
      const content = isNewFirstKey ? nextLineStart + edit.content : edit.content.replace(/^,/, `,${lineStart}`);
      const comments = commentsIn(result.slice(edit.offset, edit.offset + edit.length));
      return { ...edit, content: comments.map((comment) => ` ${comment}${lineStart || eol}`).join("") + content };
    });
    result = applyEdits(result, edits);
  }
  // A file that was evenly indented stays so.
  const tidy = (json: string) => JSON.stringify(parseCommentedJson(json), null, /\n([ \t]+)/.exec(original)?.[1] ?? 2);
  return text.replace(original, () => (tidy(original) === original ? tidy(result) : result));
}

function commentsIn(json: string): string[] {
  const tokens = json.match(/"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g) ?? [];
  return tokens.filter((token) => token.startsWith("/"));
}

function differences(from: unknown, to: unknown, path: string[] = []): [path: string[], value: unknown][] {
  if (!isObject(from) || !isObject(to)) return isDeepStrictEqual(from, to) ? [] : [[path, to]];
  const own = (object: JsonObject, key: string) => (Object.hasOwn(object, key) ? object[key] : undefined);
  return Object.keys({ ...from, ...to }).flatMap((key) => differences(own(from, key), own(to, key), [...path, key]));
}

/** The object under `key`, or an empty one. */
export const section = (parent: JsonObject, key: string): JsonObject => (isObject(parent[key]) ? parent[key] : {});
