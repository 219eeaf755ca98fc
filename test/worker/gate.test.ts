import fc from "fast-check";
import { test } from "vitest";
import { isSameToken } from "../../src/worker/gate";

test("tokens are the same only if they are equal", () => {
  const text = fc.string({ unit: "binary" });
  const holds = (start, a, b, end) => isSameToken(start + a + end, start + b + end) === (a === b);
  const piece = fc.oneof(fc.constantFrom("", "a", "b", "\0"), text);
  fc.assert(fc.property(text, piece, piece, text, holds), { seed: 1, numRuns: 500 });
});
