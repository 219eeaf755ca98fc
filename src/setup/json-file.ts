// JSON files that people edit by hand. One that does not parse is never written to.
import { readFileSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { applyEdits, createScanner, type Edit, findNodeAtLocation, modify, type Node, parseTree } from "jsonc-parser";
import { isObject, parseCommentedJson } from "../files/commented-json";
import { makePrivateDir, PRIVATE_FILE, readText } from "../files/files";
import { replaceFile } from "../files/replace";
import { followLinks } from "./links";

export type JsonObject = Record<string, unknown>;

const STRING_OR_COMMENT = /"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g;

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

/**
 * Changes a client's settings; null removes the file. The client may change them first, in `byClient`. It reorders and
 * reindents all of the file, so the changes are carried over to the text as the user had it.
 */
export async function changeJsonFile(
  file: string,
  amend: (settings: JsonObject) => JsonObject | null,
  byClient?: () => Promise<void>,
): Promise<void> {
  const read = () => parseObject(file, readText(file));
  read();
  const target = followLinks(file);
  const stats = statSync(target, { throwIfNoEntry: false });
  const original = stats ? readFileSync(target, "utf8") : "";
  // The client cannot write through a link whose target has no folder.
  if (target !== file) makePrivateDir(dirname(target));
  await byClient?.();
  const amended = amend(read());
  if (!amended) return rmSync(target, { force: true });
  const text = withContents(original, amended);
  if (text === readText(file)) return;
  makePrivateDir(dirname(target));
  replaceFile(target, text, stats?.mode ?? PRIVATE_FILE);
}

/** `text`, changed no more than it takes to hold `wanted`. Adding a key and then removing it gives the same bytes. */
export function withContents(text: string, wanted: JsonObject): string {
  const original = text.trim();
  const current = parseCommentedJson(original);
  if (current === undefined) return `${original && `${original}\n`}${JSON.stringify(wanted, null, 2)}\n`;
  const edit = isPlainJson(original) ? editPlain : editCommented;
  let result = original;
  for (const [path, value] of differences(current, wanted)) result = edit(result, path, value);
  // A file that was evenly indented stays so.
  const indent = /\n([ \t]+)/.exec(original)?.[1] ?? 2;
  const tidy = (json: string) => JSON.stringify(parseCommentedJson(json), null, indent);
  return text.replace(original, () => (tidy(original) === original ? tidy(result) : result));
}

function isPlainJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The line break and indentation of the line that `offset` is on. */
const lineStartAt = (json: string, offset: number): string =>
  json
    .slice(0, offset)
    .match(/\r?\n[ \t]*/g)
    ?.at(-1) ?? "";

/** The library's own formatting would rewrite the neighbouring lines too. */
function editPlain(json: string, path: string[], value: unknown): string {
  const inList = Array.isArray(value) ? editList(json, path, value) : undefined;
  if (inList) return inList;
  const edits = modify(json, path, value, {});
  const onOwnLine = (edit: Edit) => ({
    ...edit,
    content: edit.content.replace(/^,/, `,${lineStartAt(json, edit.offset)}`),
  });
  return applyEdits(json, edits.map(onOwnLine));
}

/** Leaves the items that a list starts with as they are written, if it still starts with them. */
function editList(json: string, path: string[], wanted: unknown[]): string | undefined {
  const tree = parseTree(json);
  const list = tree && findNodeAtLocation(tree, path);
  const items = list?.type === "array" ? (list.children ?? []) : [];
  const endOf = (node: Node) => node.offset + node.length;
  const changed = items.findIndex(
    (item, i) => !isDeepStrictEqual(JSON.parse(json.slice(item.offset, endOf(item))), wanted[i]),
  );
  const kept = changed < 0 ? items.length : changed;
  const [lastKept, last] = [items[kept - 1], items.at(-1)];
  if (!lastKept || !last) return undefined;
  const added = wanted.slice(kept).map((item) => `,${lineStartAt(json, lastKept.offset)}${JSON.stringify(item)}`);
  return json.slice(0, endOf(lastKept)) + added.join("") + json.slice(endOf(last));
}

/** Keeps every comment, even one inside a value that goes. */
function editCommented(json: string, path: string[], value: unknown): string {
  // After the last key, a new one would come between that and its comment.
  const [edit] =
    value === undefined ? [removal(json, path)] : modify(json, path, value, { getInsertionIndex: () => 0 });
  if (!edit) return json;
  const { offset, length, content } = edit;
  const nextLineStart = length === 0 ? (/^\r?\n[ \t]*/.exec(json.slice(offset))?.[0] ?? "") : "";
  const tokens = json.slice(offset, offset + length).match(STRING_OR_COMMENT) ?? [];
  const lineStart = lineStartAt(json, offset + length) || "\n";
  const comments = tokens.filter((token) => token.startsWith("/")).map((comment) => lineStart + comment + lineStart);
  return applyEdits(json, [{ offset, length, content: comments.join("") + nextLineStart + content }]);
}

/** A key with its value and comma, and its line if it has that to itself. The library's would take the comment before it. */
function removal(json: string, path: string[]): Edit | undefined {
  const tree = parseTree(json);
  const property = tree && findNodeAtLocation(tree, path)?.parent;
  if (!property) return undefined;
  const valueEnd = property.offset + property.length;
  const scanner = createScanner(json, true);
  scanner.setPosition(valueEnd);
  scanner.scan();
  const end = json[scanner.getTokenOffset()] === "," ? scanner.getPosition() : valueEnd;
  const endsLine = /^\r?\n/.test(json.slice(end));
  const offset = endsLine ? json.slice(0, property.offset).trimEnd().length : property.offset;
  return { offset, length: end - offset, content: "" };
}

function differences(from: unknown, to: unknown, path: string[] = []): [path: string[], value: unknown][] {
  if (!isObject(from) || !isObject(to)) return isDeepStrictEqual(from, to) ? [] : [[path, to]];
  const own = (object: JsonObject, key: string) => (Object.hasOwn(object, key) ? object[key] : undefined);
  return Object.keys({ ...from, ...to }).flatMap((key) => differences(own(from, key), own(to, key), [...path, key]));
}

/** The object under `key`, or an empty one. */
export const section = (parent: JsonObject, key: string): JsonObject => (isObject(parent[key]) ? parent[key] : {});
