import fc from "fast-check";
import { expect, it } from "vitest";
import { redact } from "../../src/redaction/redact";
import { safeLine } from "../../src/redaction/safe-line";
import { printsSecrets } from "../../src/redaction/secret-sources";

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const DIGITS = "0123456789";
const BASE62 = LOWER + LOWER.toUpperCase() + DIGITS;
const ALPHABETS = {
  base62: BASE62,
  base64: `${BASE62}+/`,
  base64url: `${BASE62}-_`,
  base36: LOWER + DIGITS,
  base32: `${LOWER.toUpperCase()}234567`,
  hex: `${DIGITS}abcdef`,
};

const tokenOf = (alphabet, length) =>
  fc.noBias(fc.string({ unit: fc.constantFrom(...alphabet), minLength: length, maxLength: length }));
/** Whether any `length` characters in a row of the secret are left. */
const shows = (text, secret, length) =>
  [...secret.slice(length - 1)].some((_, i) => text.includes(secret.slice(i, i + length)));

const prose = fc
  .array(fc.constantFrom("build", "failed", "src/a.ts:3", "\n", "(ok)", "é", "42,"), { maxLength: 30 })
  .map((words) => words.join(" "));

// Chance sometimes spells words, so this is a rate.
it.each(Object.entries(ALPHABETS))("masks 99 in 100 nameless tokens in %s", (_, alphabet) => {
  const tokens = fc.sample(tokenOf(alphabet, 32), { seed: 1, numRuns: 2000 });
  const missed = tokens.filter((token) => shows(redact(`got ${token} back`), token, 12));
  expect(missed.length).toBeLessThan(20);
});

it("leaves every UUID and short hash alone", () => {
  const property = fc.property(fc.noBias(fc.uuid()), tokenOf(ALPHABETS.hex, 12), (id, hash) => {
    const text = `session ${id} in logs/${id}/${id.toUpperCase()}.jsonl at ${hash}`;
    expect(redact(text)).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 3000 });
});

const PLACES = [
  "API_TOKEN=§",
  "the password is §",
  "use § as the password",
  "postgres://app:§@db/app",
  "app:§@tcp(db)/app",
  "tool -u me -p §",
  "CREATE USER a PASSWORD '§'",
  "<private>§</private>",
];
const planted = fc.record({
  place: fc.constantFrom(...PLACES),
  secret: tokenOf(BASE62, 10).map((text) => `Z${text}7`),
  before: prose,
  after: prose,
});

it("leaves no part of a planted secret, wherever the line is cut", () => {
  const property = fc.property(planted, fc.integer({ min: 2, max: 250 }), ({ place, secret, before, after }, limit) => {
    const line = safeLine(`${before} ${place.replace("§", secret)} ${after}`, limit);
    expect(line.length).toBeLessThanOrEqual(limit);
    expect(shows(line, secret, 4), line).toBe(false);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

it("leaves no part of a secret that stands where a long text stops being read", () => {
  const secret = "Zq7plum4x";
  // The padding shrinks to nothing, which brings what follows it into view.
  for (const place of PLACES)
    for (let padding = 1430; padding < 1490; padding++)
      for (const lead of [`a${" ".repeat(padding)}`, `KEY_TOKEN=${"x".repeat(padding - 11)} `]) {
        const line = safeLine(`${lead}${place.replace("§", secret)} and so on`, 80);
        expect(shows(line, secret, 4), line).toBe(false);
      }
});

it("keeps the random folders of a path, but not a token in an address", () => {
  const path = "/var/folders/gz/h7sjhvz13cb0gcrzzcncqtyw0000gn/T/a.txt";
  expect(safeLine(path, 160, true)).toBe(path);
  expect(safeLine(`https://example.test${path}`, 160, true)).toBe(
    "https://example.test/var/folders/gz/[redacted]/T/a.txt",
  );
});

// Anything quadratic would take minutes on these.
it.each([
  "<private ",
  "<private></private>",
  "password is ",
  "pin 1 ",
  " -p",
  " -u a:",
  "aB3-",
  "-",
  "a/",
  "echo login ",
  "a:b@",
  "op ",
  "$A",
  "TOKEN ",
  "with password ",
  "密码",
])("gets through a long run of %j and still finds what follows", (bait) => {
  const text = bait.repeat(2 ** 18 / bait.length);
  expect(redact(`${text}\n\nsee DB_PASSWORD=hunter2`).slice(-22)).toBe("DB_PASSWORD=[redacted]");
  expect(printsSecrets(`${text}\ngh auth token`)).toBe(true);
});
