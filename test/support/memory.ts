// What the memory's tests share: seeds, saved sessions, settings, and a scripted model.
import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { readText } from "../../src/files/files";
import { readLog } from "../../src/files/log";
import { configPath, storeDir } from "../../src/files/paths";
import { applyUpdate } from "../../src/memory/rules/apply";
import { emptyState } from "../../src/memory/rules/state";
import { scratchDir } from "./scratch";

export const seedsOf = (...labels) => labels.map((label) => ({ label, description: `About ${label}.`, keywords: [] }));

export const seeded = (...labels) => applyUpdate(emptyState(), { add_basins: seedsOf(...labels) }, { kind: "edit" });

export const raise = (id, weight_delta = 0.1, more = {}) => ({ basin_updates: [{ id, weight_delta, ...more }] });

/** A conversation in which the user and the assistant take turns. */
export const chat = (...texts) => ({
  messages: texts.map((content, i) => ({ role: i % 2 ? "assistant" : "user", content })),
});

export function writeFile(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof contents === "string" || Buffer.isBuffer(contents) ? contents : JSON.stringify(contents));
  return path;
}

export const configure = (memory, rest = {}) => writeFile(configPath(), { memory, ...rest });

/** A transcript that `say(prompt, reply)` adds a turn to, as the client would. */
export function savedSession({ folder = scratchDir(), cwd = "/home/dev/shop", entrypoint = "cli" } = {}) {
  const sessionId = randomUUID();
  const path = join(folder, `${sessionId}.jsonl`);
  let text = "";
  function say(prompt, reply = "Done.", at = Date.now()) {
    const common = { sessionId, cwd, entrypoint, timestamp: new Date(at).toISOString() };
    const answer = { id: randomUUID(), role: "assistant", content: [{ type: "text", text: reply }] };
    text += `${JSON.stringify({ type: "user", ...common, message: { role: "user", content: prompt } })}\n`;
    text += `${JSON.stringify({ type: "assistant", ...common, message: answer })}\n`;
    writeFile(path, text);
    return session;
  }
  const session = { sessionId, path, cwd, say };
  return session;
}

/** Waits until a job with no model has done what it can with each queued session, or has failed. */
export async function memoryJobDone() {
  function isDone() {
    const entries = JSON.parse(readText(join(storeDir(), "memory/queue.json")) ?? "{}").entries ?? [];
    return (
      readLog().some(({ message }) => !message.includes("moved to")) || entries.every((entry) => entry.awaitsModel)
    );
  }
  await expect.poll(isDone, { timeout: 60_000, interval: 100 }).toBe(true);
}

/** Every file under a folder, by default the store, as one text. */
export const allStored = (folder = storeDir()) =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [])
    .filter((entry) => entry.isFile())
    .map((entry) => `${entry.name}\n${readFileSync(join(entry.parentPath, entry.name), "latin1")}`)
    .join("\n");

/** Which of the memory's three questions a request to the scripted API asks. */
export const questionOf = ({ text }) =>
  text.includes("Summarise this") ? "summary" : text.includes("Consolidate these") ? "keywords" : "update";

/** A script for the scripted API. Each answer is a value to send as JSON, a turn, or a function that returns either. */
export function scriptedModel(answers = {}) {
  const usual = { summary: { summary: "They tuned a query.", vibes: ["focused"] }, update: raise("systems") };
  return async (request) => {
    const entry = { ...usual, ...answers }[questionOf(request)];
    const answer = typeof entry === "function" ? await entry(request) : entry;
    return typeof answer === "string" || answer.type === "reply" ? answer : JSON.stringify(answer);
  };
}
