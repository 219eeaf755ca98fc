// A store in a folder that the user keeps other things in.
import { cpSync, existsSync, lutimesSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import * as z from "zod/mini";
import { logError, readLog } from "../../src/files/log";
import { removeOwnFiles } from "../../src/files/own-files";
import { fileName } from "../../src/files/paths";
import { updateStored } from "../../src/files/stored-file";
import { tidySessions } from "../../src/sessions/tidy";
import { setSessionMode, setSessionMuted } from "../../src/setup/change-settings";
import { ownCache } from "../support/model-cache";
import { attractor } from "../support/run";
import { ROOT } from "../support/scratch";
import { failRepeatedly, inHome, inStore, read, snapshot, succeed, write } from "../support/setup";

// Purging must never reach the cache that the tests share.
beforeEach(() => void delete process.env.ATTRACTORFLOW_CACHE);

const session = (id) => `{"version":1,"project":"/app","sessionId":"${id}","agentId":null,"steps":[]}`;

/** How release 0.1.0's files open, and what its crashes left. */
const OLD_SESSIONS = {
  "sessions/a.json": session("a"),
  "sessions/a/agent.json": session("a"),
  "sessions/a.mode": "halt\n",
  "sessions/a.json.lock/4242-k3j2h1g0f9": "",
  "sessions/a.json.damaged-1767225600000": "\0\0\0",
  "sessions/cut.json": '{"version":1,"project":"/ap',
  [`sessions/${fileName("my run")}.json`]: session("my run"),
};
const OLD_STORE = {
  ...OLD_SESSIONS,
  "memory/memory.json": '{"version":1,"state":{}}',
  "memory/memory.json.damaged-1767225600000": '{"version":1,"state":{"bas',
  "memory/runs.json": '{"version":1,"runs":[]}',
  "memory/queue.json": '{"version":1,"entries":[]}',
  [`traps/${fileName("/app")}.json`]: '{"version":1,"project":"/app","traps":[]}',
  [`worker/attractorflow-MemoryObject/${"a".repeat(64)}.sqlite`]: "SQLite format 3",
  ".tidied": "2026-01-01T00:00:00.000Z\n",
  "errors.log": "2026-01-01T00:00:00.000Z\tStop\tboom\n",
  "config.json": '{"mode": "halt"}',
  "install.json": '{"version":1,"node":"/bin/node","registrations":[]}',
};

const USERS = {
  "sessions/notes.md": "mine",
  "sessions/a.md": "mine",
  "sessions/a/notes.md": "mine",
  "sessions/a.json.bak": session("a"),
  "sessions/a-copy.json": session("a"),
  "sessions/keep/a.json": session("a"),
  "sessions/talk.json": '{"version":1,"title":"Mine"}',
  "sessions/empty.json": "",
  "sessions/vim.mode": "insert\n",
  "sessions/b.json.lock/notes.md": "mine",
  "sessions/b.json.damaged-1767225600000": "mine",
  "memory/backup/memory.json": OLD_STORE["memory/memory.json"],
  "memory/graph.json": '{"version":1,"entries":[]}',
  "traps/mice.json": '{"version":1,"project":"cellar"}',
  "checkpoints/run1/checkpoints.json": '{"version":1,"root":"/"}',
  "worker/index.js": "mine",
  "plugin/index.js": "mine",
  "cache/onnxruntime-1.2.3-linux-x64/lib.so": "mine",
  "cache/download-4194303-abcdef/film.mp4": "mine",
  "errors.log.1": "mine",
};

function fill(files) {
  for (const [name, text] of Object.entries(files)) write(inStore(name), text);
}

function age() {
  for (const name of readdirSync(inStore(), { recursive: true })) lutimesSync(inStore(name), 1, 1);
}

test("tidying removes old sessions with all their side files, and nothing of the user's", async () => {
  fill({ ...OLD_SESSIONS, ...USERS });
  await failRepeatedly("b2", 1);
  await setSessionMuted("b2", "drift", true);
  for (const folder of ["a.embedder.lock", "workshop"]) mkdirSync(inStore("sessions", folder));
  age();
  tidySessions(30);
  expect(snapshot(inStore())).toEqual(USERS);
  expect(["a.embedder.lock", "workshop"].map((name) => existsSync(inStore("sessions", name)))).toEqual([false, true]);
});

test("it keeps a session that is recent in any part, is from a newer version, or was turned off", async () => {
  fill({ "sessions/a.json": session("a"), "sessions/n.json": session("n").replace("1", "99") });
  await setSessionMode("quiet", "off");
  age();
  fill({ "sessions/a/agent.json": session("a") });
  const before = snapshot(inStore());
  tidySessions(30);
  expect(snapshot(inStore())).toEqual(before);
});

test("it follows no link in the sessions folder", () => {
  write(inHome("kept/agent.json"), session("a"));
  mkdirSync(inStore("sessions"), { recursive: true });
  symlinkSync(inHome("kept"), inStore("sessions/a"));
  age();
  tidySessions(30);
  expect(readdirSync(inHome("kept"))).toEqual(["agent.json"]);
});

test("purging a store of release 0.1.0 leaves nothing, or exactly the user's files", async () => {
  fill(OLD_STORE);
  await succeed(["uninstall", "--purge"]);
  expect(existsSync(inStore())).toBe(false);

  fill({ ...OLD_STORE, ...USERS });
  cpSync(ownCache(), inStore("cache"), { recursive: true });
  delete process.env.ATTRACTORFLOW_CACHE;
  expect(await succeed(["uninstall", "--purge"])).toContain("and left cache, checkpoints");
  expect(snapshot(inStore())).toEqual(USERS);
});

test("the user's files that have our very names are neither written to nor purged", async () => {
  const mine = {
    "config.json": '{"port": 80}',
    "install.json": '{"steps": []}',
    "errors.log": "mine\n",
    "memory/memory.json": '{"entities": []}',
    ".tidied": "mine",
  };
  fill(mine);
  logError("test", "boom");
  expect(readLog()).toMatchObject([{ message: "boom" }]);
  await succeed(["uninstall", "--purge"]);
  expect(snapshot(inStore())).toEqual(mine);
});

test("a new kind of stored file is ours where we put it, and the user's where they copied it", async () => {
  await updateStored(inStore("memory/new/kind.json"), { version: 7, schema: z.object({}) }, () => ({ n: 1 }));
  cpSync(inStore("memory/new/kind.json"), inStore("memory/kind.json"));
  expect(removeOwnFiles(inStore("memory"))).toEqual([inStore("memory/kind.json")]);
  expect(readdirSync(inStore("memory"))).toEqual(["kind.json"]);
});

test("--html replaces a page of ours, and refuses any other file or a link", async () => {
  const env = { ATTRACTORFLOW_CACHE: join(ROOT, ".cache") };
  const replay = (page) => attractor(["replay", join(ROOT, "sessions/4-stuck.jsonl"), "--html", page], { env });
  expect([(await replay("ours.html")).code, (await replay("ours.html")).code]).toEqual([0, 0]);
  const mine = "<!doctype html>\n<title>AttractorFlow report</title>\n";
  write(inHome("mine.html"), mine);
  symlinkSync(inHome("nothing"), inHome("link.html"));
  for (const page of ["mine.html", "link.html"]) expect((await replay(page)).stderr).toContain("not a page of ours");
  expect(read(inHome("mine.html"))).toBe(mine);
});
