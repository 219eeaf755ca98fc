import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { logError, readLog } from "../../src/files/log";
import { fileName, logPath, sessionsDir, trajectoryPath } from "../../src/files/paths";
import { readStored, updateStored } from "../../src/files/stored-file";
import { run } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";

const format = { version: 1, schema: z.object({ n: z.number() }) };
const increment = (path) => updateStored(path, format, (stored) => ({ n: (stored?.n ?? 0) + 1 }));
const newPath = () => join(scratchDir(), "deep", "counter.json");

/** A program that adds 1 to a file so many times, pausing so long under the lock the first time. */
const WRITER = join(scratchDir(), "writer.cjs");
buildSync({
  stdin: {
    resolveDir: ROOT,
    contents: `import * as z from "zod/mini";
      import { updateStored } from "./src/files/stored-file";
      let [path, rounds, pause] = process.argv.slice(2);
      (async () => {
        for (let i = 0; i < rounds; i++) await updateStored(path, { version: 1, schema: z.object({ n: z.number() }) }, (stored) => {
          if (i === 0) console.log("locked");
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Number(pause ?? 0));
          pause = 0;
          return { n: (stored?.n ?? 0) + 1, padding: "x".repeat(200_000) };
        });
      })();`,
  },
  bundle: true,
  platform: "node",
  outfile: WRITER,
});

test.each(["no lock", "a stale lock"])("32 writers that start on %s lose nothing", async (start) => {
  const path = newPath();
  if (start === "a stale lock") {
    mkdirSync(`${path}.lock`, { recursive: true });
    utimesSync(`${path}.lock`, 1, 1);
  }
  const results = await Promise.all(Array.from({ length: 32 }, () => run(process.execPath, [WRITER, path, "5"])));
  expect(results.map(({ stderr }) => stderr).join("")).toBe("");
  expect(readStored(path, format).n).toBe(160);
  expect(readdirSync(dirname(path))).toEqual(["counter.json"]);
});

test("a writer that stalls until its lock is taken over loses nothing, and overwrites nothing", async () => {
  const path = newPath();
  const slow = spawn(process.execPath, [WRITER, path, "1", "3000"]);
  const ended = once(slow, "exit");
  await once(slow.stdout, "data");
  await increment(path);
  await ended;
  expect(readStored(path, format).n).toBe(2);
});

test("a writer killed at any moment leaves a readable file, and a lock that others get past", async () => {
  const path = newPath();
  await increment(path);
  for (const delay of [0, 3, 11, 29]) {
    const writer = spawn(process.execPath, [WRITER, path, "1000000"]);
    await once(writer.stdout, "data");
    await sleep(delay);
    writer.kill("SIGKILL");
    await once(writer, "exit");
    const { n } = readStored(path, format);
    expect((await increment(path)).n).toBe(n + 1);
    expect(readdirSync(dirname(path))).toEqual(["counter.json"]);
  }
});

test.each(["", "{", "null", "{}", '{"version":1,"n":"one"}', "\0\0\0"])(
  "a file that holds %j is moved aside and reported",
  async (text) => {
    const path = join(scratchDir(), "counter.json");
    writeFileSync(path, text);
    expect(() => readStored(path, format)).toThrow(/counter\.json is damaged/);
    expect((await increment(path)).n).toBe(1);
    const aside = readdirSync(dirname(path)).find((name) => name.includes("damaged"));
    expect(readFileSync(join(dirname(path), aside), "utf8")).toBe(text);
    expect(readLog()[0].message).toContain(aside);
  },
);

test("a file from a newer version is left alone", async () => {
  const path = join(scratchDir(), "counter.json");
  writeFileSync(path, '{"version":2}');
  await expect(increment(path)).rejects.toThrow(/newer AttractorFlow/);
  expect(readdirSync(dirname(path))).toEqual(["counter.json"]);
  expect(readFileSync(path, "utf8")).toBe('{"version":2}');
});

test.skipIf(process.platform === "win32")("files and folders are private", async () => {
  const path = newPath();
  await increment(path);
  expect([statSync(path).mode & 0o777, statSync(dirname(path)).mode & 0o777]).toEqual([0o600, 0o700]);
});

test("any id is a short name of its own inside the store", () => {
  const id = fc.oneof(
    fc.string({ unit: "binary", maxLength: 400 }),
    fc.constantFrom("", ".", "..", "../x", "a/b", "a_b", "A", "a", "con", "x".repeat(999)),
  );
  fc.assert(
    fc.property(id, id, (a, b) => {
      expect(fileName(a)).toMatch(/^[\w~-]{1,100}$/);
      expect(trajectoryPath(a, b).startsWith(sessionsDir() + sep)).toBe(true);
      const onDisk = (id) => (process.platform === "linux" ? fileName(id) : fileName(id).toLowerCase());
      expect(onDisk(a) === onDisk(b)).toBe(a === b);
    }),
    { seed: 6, numRuns: 2000 },
  );
});

test("the error log is bounded, and keeps the latest", () => {
  for (let i = 0; i < 1000; i++) logError("test", `${i}\n${"long ".repeat(500)}`);
  expect(statSync(logPath()).size + statSync(`${logPath()}.1`).size).toBeLessThan(135_000);
  expect(readLog().at(-1).message).toMatch(/^999 long/);
});

test.each(['{"n": 1}', '["mine"]'])("someone else's %s is neither replaced nor moved", async (text) => {
  const path = join(scratchDir(), "counter.json");
  writeFileSync(path, text);
  await expect(increment(path)).rejects.toThrow(/not a file of ours/);
  expect([readdirSync(dirname(path)), readFileSync(path, "utf8")]).toEqual([["counter.json"], text]);
});

test("someone else's folder in a lock's place is not taken over", async () => {
  const path = newPath();
  mkdirSync(`${path}.lock`, { recursive: true });
  writeFileSync(`${path}.lock/notes.md`, "mine");
  utimesSync(`${path}.lock`, 1, 1);
  await expect(increment(path)).rejects.toThrow(/not a lock of ours/);
  expect(readdirSync(`${path}.lock`)).toEqual(["notes.md"]);
});

const third = {
  ...format,
  version: 3,
  migrations: { 1: ({ marks }) => ({ text: String(marks.length) }), 2: ({ text }) => ({ n: Number(text) }) },
};

test.each(['{"version":1,"marks":"|||"}', '{"version":2,"text":"3"}'])(
  "%s is migrated when read, and stored anew only by an update",
  async (text) => {
    const path = join(scratchDir(), "counter.json");
    writeFileSync(path, text);
    expect([readStored(path, third), readFileSync(path, "utf8")]).toEqual([{ n: 3 }, text]);
    await updateStored(path, third, ({ n }) => ({ n: n + 1 }));
    expect(JSON.parse(readFileSync(path, "utf8"))).toMatchObject({ version: 3, n: 4 });
  },
);

test.each(['{"version":1}', '{"version":2,"text":"three"}', '{"version":0,"n":1}', '{"version":1.5,"n":1}'])(
  "%s cannot be migrated, and counts as damaged",
  (text) => {
    const path = join(scratchDir(), "counter.json");
    writeFileSync(path, text);
    expect(() => readStored(path, third)).toThrow(/is damaged/);
  },
);
