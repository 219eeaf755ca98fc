// What a memory does wherever it is kept. `open(api)` resolves to an empty one that proposes through `api`.
import { expect, test } from "vitest";
import { reply, scriptedApi } from "./client";
import { chat, questionOf, raise, scriptedModel, seedsOf } from "./memory";

export function memoryContract(open) {
  async function seededWith(answers) {
    const api = await scriptedApi(scriptedModel(answers));
    const memory = await open(api);
    await memory.seed(seedsOf("Research", "Systems", "Creative"));
    return { api, memory };
  }

  test("seeding over a memory needs force, which also clears its history and what it had counted", async () => {
    const { memory } = await seededWith();
    await memory.ingest(chat("One", "Two"));
    await expect(memory.seed(seedsOf("Other"))).rejects.toThrow("needs force");
    await expect(memory.seed(seedsOf("Twin", "twin"), true)).rejects.toThrow("two basins have the label");
    expect(await memory.seed(seedsOf("Other"), true)).toMatchObject({ basins: [{ id: "other" }], updateCount: 0 });
    expect(await memory.history()).toHaveLength(1);
    expect(await memory.ingest(chat("One", "Two"))).toMatchObject({ applied: true });
  });

  test("basins are added and removed, and a removed one leaves the history too", async () => {
    const { memory } = await seededWith();
    expect(await memory.add(seedsOf("日本語 / 文法")[0])).toEqual({ basin_id: "日本語-文法", total_basins: 4 });
    await expect(memory.add(seedsOf("systems")[0])).rejects.toThrow("has that label already");
    expect(await memory.remove("日本語-文法")).toEqual({ removed: "日本語-文法", remaining_basins: 3 });
    for (const id of ["nothing", "", ".", "..", "../", "%2e%2e", "a/../..", "?", "#"]) {
      await expect(memory.remove(id)).rejects.toThrow(`no basin with the id "${id}"`);
    }
    expect((await memory.state()).basins).toHaveLength(3);
    expect(JSON.stringify(await memory.history())).not.toContain("日本語");
  });

  test("a conversation counts once, and a resumed one adds only what is new", async () => {
    const { api, memory } = await seededWith();
    const twice = await Promise.all([1, 2].map(() => memory.ingest(chat("FIRST question", "An answer"))));
    expect(twice.map(({ applied }) => applied).sort()).toEqual([false, true]);
    api.requests.length = 0;
    const longer = chat("FIRST question", "An answer", "SECOND question", "Another");
    expect(await memory.ingest(longer)).toMatchObject({ applied: true });
    for (const again of [longer, chat("FIRST  question\r\n", "An answer")]) {
      expect(await memory.ingest(again)).toEqual({ applied: false, reason: "already counted" });
    }
    expect(api.requests).toHaveLength(2);
    expect(api.requests[0].text.match(/FIRST|SECOND/g)).toEqual(["SECOND"]);
    expect(await memory.state()).toMatchObject({ updateCount: 2, conversationCount: 1 });
    expect(await memory.ingest(chat("FIRST question", "A different answer"))).toMatchObject({ applied: true });
  });

  test("50 simultaneous ingests all count, and the history keeps ten", async () => {
    const { memory } = await seededWith({
      update: () => reply({ content: JSON.stringify(raise("systems")), delay: 50 }),
    });
    await Promise.all(Array.from({ length: 50 }, (_, i) => memory.ingest(chat(`Question ${i}`, "Answer"))));
    expect(await memory.state()).toMatchObject({ conversationCount: 50, basins: [{}, { conversationCount: 50 }, {}] });
    expect(await memory.runs()).toHaveLength(50);
    const snapshot = expect.objectContaining({ engine: "api", model: "claude-opus-5" });
    expect(await memory.history()).toEqual(Array(10).fill(snapshot));
  });

  test("a failed call changes nothing, and the conversation can be ingested later", async () => {
    const turns = [reply({ status: 400 }), raise("systems")];
    const { memory } = await seededWith({ update: () => turns.shift() });
    const before = [await memory.state(), await memory.history()];
    await expect(memory.ingest(chat("One", "Two"))).rejects.toThrow("HTTP 400");
    expect([await memory.state(), await memory.history()]).toEqual(before);
    expect(await memory.ingest(chat("One", "Two"))).toMatchObject({ applied: true });
  });

  test("the second overflow brings a separate call for five keywords; a bad reply uses up nothing", async () => {
    let n = 0;
    const replies = ["No idea.", { keywords: ["one", "two", "three", "four", "five", "six"] }];
    const { api, memory } = await seededWith({
      update: () => raise("systems", 0.1, { new_keywords: Array.from({ length: 6 }, () => `word${n++}`) }),
      keywords: () => replies.shift(),
    });
    const asked = () => api.requests.filter((request) => questionOf(request) === "keywords");
    for (const text of ["a", "b"]) await memory.ingest(chat(text));
    expect(asked()).toEqual([]);
    expect(await memory.ingest(chat("c"))).toMatchObject({
      applied: true,
      warnings: [expect.stringContaining("systems")],
    });
    expect((await memory.state()).basins[1].consolidationCount).toBe(0);
    await memory.ingest(chat("d"));
    expect(asked()[1].text).toContain('"word0"');
    const keywords = ["one", "two", "three", "four", "five"];
    expect((await memory.state()).basins[1]).toMatchObject({ keywords, capHits: 0, consolidationCount: 1 });
  });

  test("the model gets no secret, nothing marked private, and a bounded text", async () => {
    const { api, memory } = await seededWith();
    const opening = "OPENING password=hunter2hunter2 <private>my diary</private>";
    await memory.ingest(chat(opening, ...Array(600).fill("😀 filler ".repeat(400)), "Last", "CLOSING"));
    const sent = api.requests[0].body.messages[0].content;
    expect(sent.match(/OPENING|CLOSING|hunter2|diary|\\ud83d/g)).toEqual(["OPENING", "CLOSING"]);
    expect(sent.length).toBeLessThan(60_000);
  });

  test("forgetting leaves nothing, and stops an ingest that is under way or was not asked for", async () => {
    let meanwhile = async () => {};
    const { memory } = await seededWith({ update: () => meanwhile().then(() => raise("systems")) });
    await memory.ingest(chat("One", "Two"));
    meanwhile = () => memory.forget();
    expect(await memory.ingest(chat("Three"))).toEqual({ applied: false, reason: "forgotten" });
    const old = { messages: [{ role: "user", content: "Four", at: Date.now() - 60_000 }], since: 0 };
    expect(await memory.ingest(old)).toMatchObject({ applied: false });
    expect(await memory.state()).toMatchObject({ basins: [], updateCount: 0 });
    expect([await memory.history(), await memory.runs()]).toEqual([[], []]);
  });
}
