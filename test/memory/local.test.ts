// The local proposer, with the real model.
import { expect, test } from "vitest";
import { loadModel } from "../../src/embedding/model";
import { contextBlock } from "../../src/memory/context/block";
import { localProposer } from "../../src/memory/proposers/local/proposer";
import { termsOf } from "../../src/memory/proposers/local/terms";
import { titleOf } from "../../src/memory/proposers/local/titles";
import { storeService } from "../../src/memory/service/service";
import { volatileStore } from "../../src/memory/stores/volatile-store";
import { chat, seeded } from "../support/memory";
import topics from "./topics.json";

const proposer = localProposer(loadModel);
const inTurn = (names) => topics[names[0]].flatMap((_, i) => names.map((name) => [name, topics[name][i]]));
let tick = 0;
const say = (memory, content, project) => memory.ingest({ messages: [{ role: "user", content, at: ++tick }], project });
const open = (store = volatileStore()) => storeService(store, proposer);

test.each([
  ["no project", undefined],
  ["one project", "shop"],
])("unrelated topics get a basin each, with a label that names them, in %s", async (_, project) => {
  const memory = open();
  for (const [, text] of inTurn(Object.keys(topics))) await say(memory, text, project);
  const labels = (await memory.state()).basins.map(({ label }) => label);
  const names = [
    "postgres|sql",
    "react",
    "kubernetes|pod",
    "pytorch|training",
    "sourdough",
    "novel",
    "marathon",
    "tax",
  ];
  expect(names.map((name) => labels.filter((label) => new RegExp(name, "i").test(label)).length)).toEqual(
    Array(8).fill(1),
  );
  expect(labels).toHaveLength(8);
});

test("replies that are all alike do not pull topics together", async () => {
  const memory = open();
  const manner = "I traced the root cause, patched the module and confirmed that the regression suite is green.";
  for (const [, text] of inTurn(["postgres", "react", "kubernetes"])) {
    await memory.ingest({ ...chat(text, manner), project: "shop" });
  }
  const labels = (await memory.state()).basins.map(({ label }) => label);
  expect(labels).toEqual([/postgres/i, /react/i, /kubernetes|pod/i].map((name) => expect.stringMatching(name)));
});

test("one topic in several projects is one basin", async () => {
  const memory = open();
  for (const [i, text] of topics.kubernetes.entries()) await say(memory, text, `service${i % 3}`);
  expect((await memory.state()).basins).toMatchObject([{ label: expect.stringMatching(/kubernetes|pod/i) }]);
});

test("500 ingests leave the same few basins, none at a bound, in a small file", async () => {
  const store = volatileStore();
  const memory = open(store);
  const prompts = inTurn(Object.keys(topics));
  const ids = async () => (await memory.state()).basins.map(({ id }) => id);
  let early = [];
  for (let i = 0; i < 500; i++) {
    await say(memory, i % 2 ? topics.react[i % 7] : prompts[(i / 2) % prompts.length][1]);
    if (i === 150) early = await ids();
  }
  expect(await ids()).toEqual(early);
  const { basins } = await memory.state();
  expect(basins.length).toBeLessThanOrEqual(9);
  expect(basins.every(({ weight }) => weight > 0.1 && weight < 0.9)).toBe(true);
  expect(contextBlock(await memory.state()).split("\n")[3]).toMatch(/^- .*React/);
  expect(JSON.stringify(await store.read()).length).toBeLessThan(60_000);
});

test("a one-off fades away, and a lasting change of focus is a new phase", async () => {
  const memory = open();
  await say(memory, topics.taxes[0]);
  for (let i = 0; i < 30; i++) await say(memory, topics.react[i % 8]);
  expect(await memory.state()).toMatchObject({ phase: 1, basins: [{ label: expect.stringContaining("React") }] });
  await say(memory, topics.novel[0]);
  for (let i = 0; i < 20; i++) await say(memory, topics.react[i % 8]);
  for (let i = 0; i < 20; i++) await say(memory, topics.novel[i % 8]);
  expect((await memory.state()).phase).toBe(2);
});

test("with every place taken by a large basin, new work still gets one", async () => {
  const memory = open();
  const others = [
    "Tune the violin and rosin the bow",
    "Castle in the chess opening",
    "Prune the roses in the garden",
    "Knit a woollen sweater",
  ];
  const old = [...Object.values(topics).map(([text]) => text), ...others];
  for (let round = 0; round < 20; round++) for (const [i, text] of old.entries()) await say(memory, text, `old${i}`);
  expect((await memory.state()).basins).toHaveLength(12);
  for (let i = 0; i < 12; i++) await say(memory, "Collimate the telescope to see the nebula", "sky");
  const { basins } = await memory.state();
  expect([basins.length, basins.at(-1).label]).toEqual([12, expect.stringMatching(/^sky/)]);
});

test("seeded basins are touched and keep their names; another topic emerges, and then gets a basin", async () => {
  const memory = open();
  const seeds = [
    { label: "Databases", description: "Storing and querying data", keywords: ["sql", "schema"] },
    { label: "Frontend", description: "User interfaces for the web", keywords: ["ui", "browser"] },
  ];
  await memory.seed(seeds);
  for (const [, text] of inTurn(["postgres", "react"])) await say(memory, text);
  expect((await memory.state()).basins).toMatchObject(
    seeds.map(({ label, description }) => ({ label, description, conversationCount: expect.toSatisfy((n) => n >= 6) })),
  );
  for (const text of topics.sourdough.slice(0, 2)) await say(memory, text);
  const isBread = expect.stringMatching(/sourdough|loaf/i);
  expect((await memory.state()).patterns).toContainEqual(expect.objectContaining({ text: isBread, count: 2 }));
  await say(memory, topics.sourdough[3]);
  const { basins, patterns } = await memory.state();
  expect(basins.at(-1)).toMatchObject({ label: isBread, conversationCount: 3 });
  expect(patterns.map(({ text }) => text)).not.toContainEqual(isBread);
});

test("a conversation about two basins connects them", async () => {
  const memory = open();
  for (const [, text] of inTurn(["postgres", "kubernetes", "novel"])) await say(memory, text);
  const { basins_touched } = await say(
    memory,
    "Run the Postgres database and its slow SQL queries in Kubernetes pods.",
  );
  expect(basins_touched).toHaveLength(2);
  expect((await memory.state()).connections.at(-1)).toMatchObject({ strength: 1, reason: expect.stringMatching(/\w/) });
});

test("a consolidation keeps the founding keywords, and covers each group of the rest", async () => {
  const groups = [
    ["postgres", "postgresql", "mysql"],
    ["bread", "sourdough bread", "baking bread"],
    ["marathon", "half marathon", "marathon race"],
  ];
  const basin = {
    ...seeded("A").basins[0],
    founding: ["zebra", "violin"],
    evicted: groups[0],
    keywords: groups.slice(1).flat(),
  };
  const kept = await proposer.consolidate(basin);
  expect(kept.slice(0, 2)).toEqual(["zebra", "violin"]);
  expect(groups.map((group) => kept.filter((word) => group.includes(word)).length)).toEqual([1, 1, 1]);
});

test("small talk teaches nothing, and edited files say what a terse request was about", async () => {
  const memory = open();
  expect(await memory.ingest(chat("Can you commit and push, please?", "Done."))).toMatchObject({ applied: false });
  const files = ["/app/invoice_totals.rs", "/app/currency.rs"];
  await memory.ingest({
    messages: [...chat("Fix it").messages, { role: "assistant", content: "", files }],
    project: "shop",
  });
  expect((await memory.state()).basins[0].label).toMatch(/^shop – (invoice|totals|currency)/);
});

test("a basin is described by its most typical titles, and not by an untypical one", async () => {
  const memory = open();
  const titles = ["Lunch plans for Friday", "Fix slow Postgres query", "Add Postgres table index"];
  for (const [i, content] of topics.postgres.entries()) {
    await memory.ingest({ messages: [{ role: "user", content }], title: titles[i], project: "shop" });
  }
  const [{ description }] = (await memory.state()).basins;
  expect(description.split("; ").sort()).toEqual(titles.slice(1).sort());
});

test("a project's basin is not described by a title from another project", async () => {
  const memory = open();
  const tell = (content, title, project) => memory.ingest({ messages: [{ role: "user", content }], title, project });
  await tell(topics.postgres[0], "Fix slow Postgres query on orders table", "blog");
  for (const [i, title] of ["Tune database", "Check nightly database job", "Speed up monthly totals"].entries()) {
    await tell(`${topics.postgres[0]} (${i})`, title, "shop");
  }
  expect((await memory.state()).basins).toMatchObject([
    { label: expect.stringMatching(/^shop/), conversationCount: 4, description: expect.not.stringContaining("orders") },
  ]);
});

test.each([
  ["Replace them with a single link to the combined transcript", undefined],
  [
    "Review the Postgres parser bugs that the initial round and the subsequent iterations of fuzzing found",
    "Review Postgres parser bugs",
  ],
])("a headline stands alone, and is not cut in mid-clause: %s", (request, headline) => {
  expect(titleOf(chat(request))?.text).toBe(headline);
});

test("an odd word is shown only once a second conversation has used it, and no prompt is shown whole", async () => {
  const memory = open();
  const request = "Please tune the Zqacme database index, because the Zqacme report takes a minute to load";
  await say(memory, request);
  expect(contextBlock(await memory.state())).toMatch(/database index/i);
  expect(JSON.stringify(await memory.state())).not.toContain("Zqacme");
  await say(memory, request);
  expect((await memory.state()).basins[0].description).toBe("Tune Zqacme database index");
});

test("the client's title is not used if it may tell what was private", async () => {
  const store = volatileStore();
  const content = `${topics.taxes[0]} <private>I am getting a divorce</private>`;
  await open(store).ingest({ messages: [{ role: "user", content }], title: "Taxes after a divorce" });
  expect(JSON.stringify(await store.read())).toMatch(/freelancer/);
  expect(JSON.stringify(await store.read())).not.toMatch(/divorce/);
});

test("a main body of work stays in view after the user has turned away, and is counted by month", async () => {
  const memory = open();
  const sayOn = (at, content, project) => memory.ingest({ messages: [{ role: "user", content, at }], project });
  for (let i = 0; i < 40; i++) await sayOn(Date.UTC(2025, 0, 12 + i), topics.react[i % 8], "shop");
  for (const [i, [name, text]] of inTurn(["novel", "taxes"]).entries())
    await sayOn(Date.UTC(2025, 9, i + 1), text, name);
  expect(contextBlock(await memory.state())).toMatch(/\n- shop.*\(71% of all work, last 2025-02-20; attention/);
  expect((await memory.state()).basins[0].months).toEqual({ "2025-01": 20, "2025-02": 20 });
});

test("terms leave out code, paths and addresses, and are found in other scripts", () => {
  const terms = (text) => termsOf(chat(text).messages).map((term) => term.text);
  expect(terms("See https://a.example/x, src/a.ts, snake_case and ```\nzebra\n``` for the C++ linker")).toEqual([
    "C++",
    "C++ linker",
    "linker",
  ]);
  expect(terms("データベースの移行を確認して")).toEqual(["データベース", "移行", "確認"]);
});
