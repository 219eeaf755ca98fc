// The memory and its traps, with the real client and this checkout as its plugin.
import { readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { memoryDir } from "../../src/memory/stores/location";
import topics from "../memory/topics.json";
import { bash, CLIENT_DIR, runSession, scriptedApi } from "../support/client";
import { configure, questionOf, scriptedModel, writeFile } from "../support/memory";
import { attractor, attractorJson } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";

const queued = () => JSON.parse(readFileSync(join(memoryDir(), "queue.json"), "utf8")).entries;
const ingested = () => expect.poll(queued, { timeout: 60_000, interval: 200 }).toEqual([]);

async function session(prompt, turns, options) {
  const api = await scriptedApi(turns);
  return { ...(await runSession(api, prompt, { pluginDir: ROOT, ...options })), requests: api.requests };
}

test("with no key and no seed, a few sessions give a context that a hook of the user's own can pass on", async () => {
  await session(topics.taxes[0], ["A headless job, which is left out."]);
  configure({ headless: true });
  const cwd = scratchDir();
  const { sessionId } = await session(topics.postgres[0], ["An index on the orders table would help."], { cwd });
  await session(topics.kubernetes[0], ["The container exits before its probe passes."]);
  await session(topics.postgres[2], ["Lower the autovacuum threshold for that table."], { cwd });
  await ingested();
  await session(topics.postgres[5], ["The index starts with another column."], { cwd, args: ["--resume", sessionId] });
  await ingested();

  const { text, basins, updateCount } = await attractorJson(["context"]);
  expect([updateCount, ...basins.map(({ conversationCount }) => conversationCount)]).toEqual([4, 2, 1]);
  expect(text).toMatch(/\n- .*Postgres.*\n- .*Kubernetes/);
  expect(text).not.toMatch(/freelancer/);

  const hooks = {
    SessionStart: [{ hooks: [{ type: "command", command: `node "${join(ROOT, "dist/cli.js")}" context` }] }],
  };
  writeFile(join(process.env.CLAUDE_CONFIG_DIR, "settings.json"), { hooks });
  expect((await session("Hello", [], { pluginDir: undefined })).requests[0].text).toContain(text);
});

test("the background job can use the client itself as its engine, and starts no session of ours", async () => {
  configure({ headless: true, proposer: "cli" });
  const model = scriptedModel({ update: { new_basin: { label: "Query tuning" } } });
  const script = (request) => (request.body.tools?.length ? "Add an index." : model(request));
  const { requests } = await session(topics.postgres[0], script, {
    env: { PATH: CLIENT_DIR + delimiter + process.env.PATH },
  });
  await ingested();
  expect(requests.slice(1).map(questionOf)).toEqual(["summary", "update"]);
  expect((await attractor(["context"])).stdout).toContain("Query tuning");
  expect(await attractorJson(["sessions"])).toHaveLength(1);
});

test("a loop escaped in one session is named, with its escape, in the next; not elsewhere, nor for another failure", async () => {
  function project(cwd = scratchDir()) {
    const check = 'if (!fs.existsSync("generated")) throw new Error(fs.readFileSync("message", "utf8"));';
    writeFile(
      join(cwd, "app.test.js"),
      `const fs = require("fs"); require("node:test")("loads", () => { ${check} });\n`,
    );
    writeFile(join(cwd, "message"), "the schema client is out of date");
    return cwd;
  }
  const check = bash("node --test app.test.js");
  const steerIn = async (cwd, turns) =>
    (await session("Make the test pass", turns, { cwd })).requests.at(-1).text.match(/AttractorFlow: .*/g);
  const cwd = project();
  const first = await steerIn(cwd, [
    check,
    check,
    check,
    check,
    bash("cp app.test.js generated"),
    check,
    bash("rm generated"),
  ]);
  expect(first).toEqual([expect.not.stringContaining("earlier session")]);

  expect(await steerIn(cwd, [check, check])).toEqual([
    expect.stringMatching(
      /STUCK.*twice.*In an earlier session this failure went away after `cp app\.test\.js generated`/,
    ),
  ]);
  const { stdout } = await attractor(["context", "--traps", "--session"], { cwd });
  expect(stdout).toMatch(/This session:\n- STUCK after 2 steps/);
  expect(stdout).toMatch(/`node --test app\.test\.js` kept failing with .* passed after `cp app\.test\.js generated`/);
  expect((await attractor(["memory", "traps"], { cwd })).stdout).toMatch(/passed\s+after/);
  expect((await attractor(["context"], { cwd })).stdout).toBe("");

  const elsewhere = project();
  expect(await steerIn(elsewhere, [check, check])).toBeNull();
  expect(await attractorJson(["memory", "traps"], { cwd: elsewhere })).toEqual([]);
  writeFile(join(cwd, "message"), "permission to read the ledger was withheld");
  expect(await steerIn(cwd, [check, check])).toBeNull();

  await attractor(["memory", "forget", "--traps", "--yes"]);
  expect(await steerIn(project(cwd), [check, check])).toBeNull();
});
