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
  expect(text).toMatch(/\n- .*Postgres.*\n- .*pod/);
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

test("a mistake of three sessions is told to a fourth that repeats it, and not in another project", async () => {
  configure({ headless: true });
  const cwd = scratchDir();
  writeFile(
    join(cwd, "ship.js"),
    'if (!require("fs").existsSync("schema")) throw new Error("the schema is out of date");\n',
  );
  const ship = bash("node ship.js");
  for (const goal of ["Ship the coupons", "Ship the invoices", "Ship the search"]) {
    await session(goal, [ship, bash("git init -q schema"), ship, bash("rm -rf schema")], { cwd });
    await ingested();
  }
  const remedy = /the schema is out of date.*It worked after `git init`/;
  const heard = async (turns, folder = cwd) => (await session("Ship it", turns, { cwd: folder })).requests.at(-1).text;
  expect(await heard([])).not.toContain("attractor-memory");
  expect(await heard([ship, ship])).toMatch(/AttractorFlow: .*Earlier sessions met this too.*`git init`/);
  expect((await attractor(["context", "--traps"], { cwd })).stdout).toMatch(remedy);
  expect(await heard([ship, ship], scratchDir())).not.toContain("Earlier sessions");
});

test("with the context setting, the agent has the memory at the start and after a compaction, and once on resuming", async () => {
  const cwd = scratchDir();
  configure({ headless: true });
  await session(topics.postgres[0], ["An index on the orders table would help."], { cwd });
  await ingested();
  configure({ context: true });
  const block = (await attractor(["context", "--project", "--traps"], { cwd })).stdout.trim();
  expect(block).toContain("Areas of work");
  const copiesIn = ({ requests }) => requests.at(-1).text.split(block).length - 1;

  const first = await session("Hello", ["Hello."], { cwd });
  const resumed = (prompt, turns) => session(prompt, turns, { cwd, args: ["--resume", first.sessionId] });
  expect([copiesIn(first), copiesIn(await resumed("Go on", ["Done."]))]).toEqual([1, 1]);
  await resumed("/compact", ["<summary>We said hello.</summary>"]);
  const compacted = await resumed("Go on again", ["Done."]);
  expect(compacted.requests.at(-1).text).toContain("We said hello");
  expect(copiesIn(compacted)).toBe(1);
});
