import fc from "fast-check";
import { expect, test } from "vitest";
import { parseCommentedJson } from "../../src/files/commented-json";
import { parseObject, withContents } from "../../src/setup/json-file";

const plain = (value) => JSON.parse(JSON.stringify(value));
const keys = fc.constantFrom("a", "b", "env", "constructor", "$&", 'a "b"');
const objects = fc
  .dictionary(keys, fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.dictionary(keys, fc.string())))
  .map(plain);
const asSaved = fc
  .tuple(
    objects,
    fc.constantFrom(0, 2, 4, "\t"),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\ufeff"),
    fc.boolean(),
  )
  .map(([value, indent, eol, mark, ends]) =>
    `${mark}${JSON.stringify(value, null, indent)}${ends ? "\n" : ""}`.replaceAll("\n", eol),
  );

test("the edited text holds exactly what was wanted", () => {
  const holds = (text, wanted) => expect(parseObject("f", withContents(text, wanted))).toEqual(wanted);
  fc.assert(
    fc.property(asSaved, objects, (text, wanted) => void holds(text, wanted)),
    { seed: 1, numRuns: 500 },
  );
});

test("adding entries and removing them again gives the same bytes, however the file was saved", () => {
  const property = fc.property(asSaved, (text) => {
    const before = parseObject("f", text);
    const nested = before.env?.constructor === Object ? { env: { ours: true, ...before.env } } : {};
    const added = withContents(text, { plugins: { ours: true }, line: "$&", ...before, ...nested });
    expect(withContents(added, before)).toBe(text);
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});

test.each(['{"key": "sk-secret",}', "[1]", "null"])("%s is refused, without being quoted", (text) => {
  expect(() => parseObject("settings.json", text)).toThrow(/^settings\.json is not (?!.*secret)/);
});

test("comments and trailing commas survive any change", () => {
  const commented = fc.tuple(objects, fc.boolean()).map(([value, trailing]) => {
    const lines = JSON.stringify(value, null, 2).split("\n");
    const isLast = (n) => /^\s*[}\]]/.test(lines[n + 1] ?? "") && !/[{[]$/.test(lines[n]);
    return lines
      .map((line, n) => `${line}${trailing && isLast(n) ? "," : ""} ${n % 3 ? `// c${n};` : `/* c${n}; */`}`)
      .join("\n");
  });
  const comments = (text) => text.match(/(?<=\/[/*] )c\d+;/g).sort();
  const property = fc.property(commented, objects, (text, wanted) => {
    const changed = withContents(text, wanted);
    expect(parseCommentedJson(changed)).toEqual(wanted);
    expect(comments(changed)).toEqual(comments(text));
  });
  fc.assert(property, { seed: 3, numRuns: 2000 });
});
