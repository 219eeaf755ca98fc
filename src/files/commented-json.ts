// JSON as people type it: with comments, and a comma after the last item.
import { parse, printParseErrorCode, visit } from "jsonc-parser";
import { oneLine } from "../text/text";

const OPTIONS = { allowTrailingComma: true, allowEmptyContent: true };

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Undefined if there are only comments. An error gives the line but not its text, which may hold a key. */
export function parseCommentedJson(text: string): unknown {
  const json = text.replace(/^\ufeff/, "");
  const keysOfOpenObjects: Set<string>[] = [];
  const visitor: Parameters<typeof visit>[1] = {
    onObjectBegin: () => void keysOfOpenObjects.push(new Set()),
    onObjectEnd: () => void keysOfOpenObjects.pop(),
    onObjectProperty(key, _offset, _length, line) {
      // The later one would silently undo the earlier.
      if (keysOfOpenObjects.at(-1)?.has(key)) throw new Error(`"${oneLine(key, 60)}" comes again on line ${line + 1}`);
      keysOfOpenObjects.at(-1)?.add(key);
    },
    onError(code, _offset, _length, line) {
      const words = printParseErrorCode(code).replace(/\B[A-Z]/g, " $&");
      throw new Error(`${words.toLowerCase()} on line ${line + 1}`);
    },
  };
  visit(json, visitor, OPTIONS);
  return parse(json, [], OPTIONS);
}
