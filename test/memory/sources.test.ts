// Conversations, seeds and settings as people really save them.
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { configPath } from "../../src/files/paths";
import { jsonIn, sourcesOf, textIn } from "../../src/memory/ingest/sources";
import { termsOf } from "../../src/memory/proposers/local/terms";
import { excerpt, withKeys } from "../../src/memory/rules/conversation";
import { messagesSchema, seedsSchema, validate } from "../../src/memory/service/input";
import { isExcluded, memorySettings } from "../../src/memory/settings";
import { loadSettings } from "../../src/settings/settings";
import { chat, writeFile } from "../support/memory";
import { scratchDir } from "../support/scratch";

const TEXT = "Crème brûlée for the café\nwith vanilla";
const json = (value) => JSON.stringify(value, null, 2);
const seedsIn = (bytes) => validate(seedsSchema, jsonIn(textIn(Buffer.from(bytes))), "the list");

async function conversationIn(bytes) {
  const sources = await sourcesOf([writeFile(join(scratchDir(), "saved"), bytes)], memorySettings());
  const { error, conversation } = (await sources.read().next()).value;
  if (error) throw new Error(error);
  return excerpt(withKeys(conversation.messages));
}

test.each([
  ["a byte order mark and blank lines", (text) => `\ufeff\n${text}\n \n`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["CR", (text) => text.replaceAll("\n", "\r")],
  ["accents apart from their letters", (text) => text.normalize("NFD")],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
])("a file saved with %s gives the same result as a clean one", async (_, save) => {
  for (const text of [TEXT, json(chat(TEXT, "Done."))]) {
    expect(await conversationIn(save(text))).toEqual(await conversationIn(text));
  }
  expect(seedsIn(save(json([{ label: "Café" }])))).toMatchObject([{ label: "Café" }]);
  writeFile(configPath(), save(json({ memory: { exclude: ["/srv/café"] } })));
  expect(isExcluded(memorySettings(loadSettings().memory), "/srv/café/menu")).toBe(true);
});

test("a file in an older encoding is refused, and not misread", async () => {
  await expect(conversationIn(Buffer.from(TEXT, "latin1"))).rejects.toThrow("not text in UTF-8");
  writeFile(configPath(), Buffer.from(json({ memory: { exclude: ["/srv/café"] } }), "latin1"));
  expect(() => loadSettings()).toThrow("not text in UTF-8");
});

test.each([
  ['[\n  {"label": "A"},\n]', "line 3, column 1: value expected"],
  ['// mine\n[{"label": "A"}]', "line 1, column 1: invalid comment token"],
])("JSON that is wrong is refused with the place (%#)", (text, cause) => expect(() => seedsIn(text)).toThrow(cause));

test("a script that writes its vowels as marks keeps its words whole", () => {
  expect(termsOf(chat("हिंदी व्याकरण").messages).map(({ text }) => text)).toContain("व्याकरण");
});

test("any input gives seeds, messages or a plain error", () => {
  const key = fc.constantFrom("label", "keywords", "description", "role", "content", "at", "key");
  const list = fc.array(fc.dictionary(key, fc.oneof(fc.jsonValue(), fc.constant("user")))).map(json);
  const cut = fc.tuple(list, fc.nat(200)).map(([text, at]) => text.slice(0, at) + text.slice(at + 1));
  const holds = (input) => {
    for (const schema of [seedsSchema, messagesSchema]) {
      try {
        validate(schema, jsonIn(textIn(Buffer.from(input))), "it");
      } catch (error) {
        expect(error.message).toMatch(/^it is (?:empty|not text|not valid)/);
      }
    }
  };
  fc.assert(fc.property(fc.oneof(list, cut, fc.uint8Array()), holds), { seed: 1, numRuns: 1000 });
});
