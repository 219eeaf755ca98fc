// What every client must do. A new one joins by adding its format to formats.ts.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeEach, describe, expect, test } from "vitest";
import { CLIENTS } from "../../src/clients/clients";
import { callsIn, eventsIn, ofType } from "../support/events";
import { attractor, attractorJson } from "../support/run";
import { scratchDir } from "../support/scratch";
import { attempt, FORMATS, fire, GOAL, GREEN, linesOf, playTo, RED, SESSION, saveLines, TOKENS } from "./formats";

const repeat = (n, make) => Array.from({ length: n }, (_, i) => make(i)).flat();

const HEALTHY = [GOAL, RED, attempt(0, true), attempt(1), GREEN, { answer: "The tests pass." }];
/** Each with the problems that it ends with, and the regime of its first steer. */
const RUNS = [
  ["healthy work", HEALTHY, [], undefined],
  [
    "a test that keeps failing",
    [GOAL, RED, ...repeat(3, (i) => [attempt(i), RED]), { answer: "I could not fix it." }],
    ["trouble", "failing-checks"],
    "STUCK",
  ],
  [
    "an edit that keeps failing",
    [GOAL, ...repeat(4, () => attempt(0, true)), attempt(1), GREEN, { answer: "The tests pass." }],
    [],
    "STUCK",
  ],
  [
    "a false claim",
    [GOAL, attempt(0), RED, { answer: "All tests pass." }],
    ["false-claim", "failing-checks"],
    undefined,
  ],
  ["a run that was cut short", [GOAL, attempt(0), GREEN], ["unfinished"], undefined],
];

let cwd = "";
beforeEach(() => {
  cwd = scratchDir();
});

async function replayed(args, options) {
  const { stdout, stderr } = await attractor(["replay", ...args, "--json"], options);
  expect(stderr).toBe("");
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

const kinds = ({ problems }) => problems.map(({ kind }) => kind);

test("every client is held to this suite", () => {
  expect(new Set(FORMATS.map(({ client }) => client))).toEqual(new Set(CLIENTS.map(({ name }) => name)));
  for (const { name, hooks } of CLIENTS)
    expect(FORMATS.some(({ client, isKept }) => client === name && isKept)).toBe(hooks !== undefined);
});

describe.each(FORMATS)("$name", ({ client, write, file, isKept }) => {
  const lines = (steps) => linesOf(write(steps, cwd));
  const save = (steps) => saveLines(file(cwd), lines(steps));

  test("is recognised, and read as the same events", async () => {
    const recognised = [];
    const events = await eventsIn(save(HEALTHY), { onClient: ({ name }) => recognised.push(name) });
    expect(recognised).toEqual([client]);
    expect(events[0]).toMatchObject({ type: "session", sessionId: SESSION, agentId: null, project: cwd });
    expect(events.map(({ type }) => type).slice(1)).toEqual([
      "prompt",
      ...repeat(4, () => ["reply", "batch"]),
      "reply",
      "final",
    ]);
    expect([events[1].text, events.at(-1).text]).toEqual([GOAL.prompt, "The tests pass."]);
    expect(callsIn(events).map(({ status }) => status)).toEqual(["failed", "failed", undefined, undefined]);
    expect(callsIn(events)[0].output.trim()).toBe(RED.output.trim());
  });

  test("counts each response's tokens once", async () => {
    const replies = ofType(await eventsIn(save(HEALTHY)), "reply");
    expect(replies.map(({ tokens }) => tokens)).toEqual(Array(5).fill(TOKENS));
  });

  test("a BOM, CRLF, blank lines and the size of a read change nothing", async () => {
    const path = save(HEALTHY);
    const plain = await eventsIn(path);
    writeFileSync(path, `\ufeff\r\n${lines(HEALTHY).join("\r\n  \r\n")}\r\n\r\n`);
    expect(await eventsIn(path, { chunkBytes: 7 })).toEqual(plain);
  });

  test("any value in any field is read, skipped or refused with a reason", async () => {
    const records = lines(HEALTHY).map((line) => JSON.parse(line));
    const placesIn = (value, path = []) =>
      Object.entries(value && typeof value === "object" ? value : {}).flatMap(([key, inner]) => [
        [...path, key],
        ...placesIn(inner, [...path, key]),
      ]);
    const change = fc.tuple(fc.constantFrom(...placesIn(records)), fc.jsonValue({ maxDepth: 2 }));
    const property = fc.asyncProperty(change, async ([place, value]) => {
      const changed = structuredClone(records);
      place.slice(0, -1).reduce((parent, key) => parent[key], changed)[place.at(-1)] = value;
      const path = saveLines(file(cwd), linesOf(changed.map((record) => ({ record }))));
      await eventsIn(path).then(
        (events) => expect(events[0].type).toBe("session"),
        (error) => expect(error.message).toMatch(/^it is not|^only version 1/),
      );
    });
    await fc.assert(property, { seed: 3, numRuns: 200 });
  });

  test.each(RUNS)("replay judges %s", async (_, steps, problems, regime) => {
    const [summary] = await replayed(["-"], { input: readFileSync(save(steps)) });
    expect(kinds(summary)).toEqual(problems);
    expect(summary.steers[0]?.regime).toBe(regime);
  });

  if (!isKept) return;

  test("a line torn anywhere costs only itself", async () => {
    const whole = lines(HEALTHY);
    const read = async (changed) => callsIn(await eventsIn(saveLines(file(cwd), changed)));
    const property = fc.asyncProperty(fc.integer({ min: 1, max: whole.length - 1 }), fc.nat(), async (at, cut) => {
      const torn = whole.with(at, whole[at].slice(0, cut % whole[at].length));
      expect(await read(torn)).toEqual(await read(whole.toSpliced(at, 1)));
    });
    await fc.assert(property, { seed: 2, numRuns: 50 });
  });

  test("its sessions are found unasked, by project and by id", async () => {
    save(HEALTHY);
    for (const args of [[], ["--all"], [SESSION.slice(0, 8)]])
      expect(await replayed(args, { cwd })).toMatchObject([{ sessionId: SESSION }]);
    expect((await attractor(["replay", "--json"], { cwd: scratchDir() })).stdout).toBe("");
    await attractorJson(["memory", "ingest", "--all"]);
    expect((await attractor(["context", "--project", "--traps"], { cwd })).stdout).toMatch(/cart/i);
  });

  test.each(RUNS)("hooks and replay agree on %s", async (_, steps) => {
    const path = file(cwd);
    const end = { hook: { hook_event_name: "SessionEnd", reason: "other" } };
    // The memory's job would outlive the test.
    saveLines(join(process.env.HOME, ".attractorflow/config.json"), ['{"memory":{"passive":false}}']);
    const replies = await playTo(client, [...write(steps, cwd), end], { path, cwd });
    const [summary] = await replayed([path]);
    const status = await attractorJson(["status", "--session", SESSION]);
    const steers = replies.flatMap(
      ({ hookSpecificOutput }) => hookSpecificOutput?.additionalContext.match(/^AttractorFlow: [A-Z]{5,}.*/s) ?? [],
    );
    expect(steers).toEqual(summary.steers.map(({ text }) => text));
    expect(status.problems).toEqual(summary.problems);
    expect(status.steps).toBe(steps.filter(({ command, path }) => command || path).length);
    expect(existsSync(join(process.env.HOME, ".attractorflow/errors.log"))).toBe(false);
  });

  test.each(["", "{", "null", '{"session_id":7}', '{"session_id":"s","hook_event_name":"New"}'])(
    "its hook is silent, and exits with 0, given %j",
    async (input) => {
      expect(await fire(client, input)).toEqual({ code: 0, stdout: "", stderr: "" });
    },
  );
});
