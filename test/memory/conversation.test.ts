import fc from "fast-check";
import { expect, test } from "vitest";
import { excerpt, firstUncounted, MAX_CHARS, markCounted, withKeys } from "../../src/memory/rules/conversation";
import { chat } from "../support/memory";

test("keys do not collide among more conversations than the record holds", () => {
  const keys = Array.from({ length: 200_000 }, (_, i) => withKeys(chat(`Note ${i}`).messages)[0].key);
  expect(new Set(keys).size).toBe(keys.length);
});

test("a fork is new from the turn at which it left what was counted", () => {
  const holds = (texts, at) => {
    const shared = 2 * (at % (texts.length >> 1));
    const counted = markCounted("", withKeys(chat(...texts).messages));
    const fork = chat(...texts.slice(0, shared), "A different question, longer than any of the others", "Answer");
    expect(firstUncounted(withKeys(fork.messages), counted)).toBe(shared);
    expect(firstUncounted(withKeys(chat(...texts).messages), counted)).toBe(texts.length);
  };
  const texts = fc.array(fc.string(), { minLength: 2, maxLength: 60, size: "max" });
  fc.assert(fc.property(texts, fc.nat(), holds), { seed: 1 });
});

test("an excerpt is within the limit, and holds no part of a secret at any cut", () => {
  const holds = (lengths) => {
    const texts = lengths.map((n) => "token=Zq8Zq8Zq8Zq8Zq8Zq8 and ".repeat(n));
    const kept = excerpt(chat(...texts).messages).map(({ content }) => content);
    expect(kept.join("").length).toBeLessThanOrEqual(MAX_CHARS);
    expect(kept.join("")).not.toMatch(/[Zq8]/);
  };
  fc.assert(fc.property(fc.array(fc.nat(2000), { maxLength: 8 }), holds), { seed: 1, numRuns: 30 });
});
