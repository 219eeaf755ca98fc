// Modes and mutes in a repository with linked work trees, made by the real git.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { beforeEach, expect, test } from "vitest";
import { projectOf } from "../../src/files/projects";
import { loadSettings } from "../../src/settings/settings";
import { setConfiguredMode, setMuted, setSessionMuted } from "../../src/setup/change-settings";
import { failRepeatedly, inHome, inStore, read, succeed, write } from "../support/setup";

const OPTIONS = ["user.name=t", "user.email=t@example.invalid", "protocol.file.allow=always"].flatMap((o) => ["-c", o]);
const git = (folder, ...args) => execFileSync("git", [...OPTIONS, ...args], { cwd: inHome(folder), stdio: "pipe" });
const addWorkTree = (repository, folder) => git(repository, "worktree", "add", "--detach", inHome(folder));
const configure = (projects, rest) => write(inStore("config.json"), { projects, ...rest });
const modeIn = (folder) => loadSettings({ project: inHome(folder) }).mode;

function repository(folder) {
  mkdirSync(inHome(folder), { recursive: true });
  git(folder, "init");
  git(folder, "commit", "--allow-empty", "--message=first");
}

beforeEach(() => {
  repository("app");
  for (const folder of ["trees/fix", "app/.worktrees/3"]) addWorkTree("app", folder);
});

test("a work tree belongs to its repository: beside it, inside it, behind a link, relative or deleted", () => {
  symlinkSync(inHome("app"), inHome("link"));
  write(inHome("relative/.git"), "gitdir: ../app/.git/worktrees/fix/\r\n");
  const folders = ["app/src", "trees/fix/src", "app/.worktrees/3", "app/.claude/worktrees/gone", "link/x", "relative"];
  expect(new Set(folders.map((folder) => projectOf(inHome(folder))))).toEqual(new Set([inHome("app")]));
  rmSync(inHome("app"), { recursive: true });
  expect(projectOf(inHome("app/.worktrees/3/src"))).toBe(inHome("app"));
});

test("the work trees of a bare repository, and of a submodule, are one project each", () => {
  git(".", "clone", "--bare", "app", "bare/.bare");
  git(".", "clone", "--bare", "app", "plain.git");
  addWorkTree("bare/.bare", "bare/main");
  addWorkTree("plain.git", "plain-main");
  repository("outer");
  for (const path of ["lib", "worktrees/lib"]) git("outer", "submodule", "add", inHome("app"), path);
  addWorkTree("outer/lib", "lib-fix");
  const folders = ["bare/main", "plain-main", "outer/lib", "lib-fix", "outer/worktrees/lib"];
  expect(folders.map((folder) => projectOf(inHome(folder)))).toEqual(
    ["bare", "plain.git", "outer/lib", "outer/lib", "outer/worktrees/lib"].map((folder) => inHome(folder)),
  );
});

test("a home under git, or a client's work trees in it, do not make the home a project", () => {
  git(".", "init");
  for (const folder of ["notes", ".codex/worktrees/ab12/shop"]) expect(projectOf(inHome(folder))).toBe(inHome(folder));
});

test.each(["app", "trees/fix"])("off, set in %s, silences every work tree", async (folder) => {
  await succeed(["mode", "off", "--project"], { cwd: inHome(folder) });
  expect(["app", "trees/fix", "app/.worktrees/3", "trees"].map(modeIn)).toEqual(["off", "off", "off", "steer"]);
  expect(await failRepeatedly("s", 6, inHome("trees/fix"))).toEqual([]);
});

test.each([
  ["for the work tree", { "~/trees/fix": { mode: "off" }, "~/app": { mode: "halt" } }, "trees/fix"],
  ["for a folder around the work tree", { "~/trees": { mode: "off" }, "~/app": { mode: "halt" } }, "trees/fix"],
  ["for one folder of the repository", { "~/app/secret": { mode: "off" } }, "trees/fix/secret"],
  ["around a project that only has mutes", { "~": { mode: "off" }, "~/app": { mute: ["drift"] } }, "app"],
])("an off %s holds", (_, projects, folder) => {
  configure(projects);
  expect(modeIn(folder)).toBe("off");
});

test("otherwise the work tree's own mode wins, then the repository's, then that of a folder around it", () => {
  const projects = { "~/trees": { mode: "observe" }, "~/app": { mode: "halt" }, "~/trees/fix": { mode: "steer" } };
  const modes = [1, 2, 3].map((count) => {
    configure(Object.fromEntries(Object.entries(projects).slice(0, count)));
    return modeIn("trees/fix");
  });
  expect(modes).toEqual(["observe", "halt", "steer"]);
});

test("setting a mode replaces the entry as the user spelt it, and that of the work tree", async () => {
  configure({ "~/app/": { mode: "off" }, "~/trees/fix": { mode: "off" } });
  await setConfiguredMode(inHome("trees/fix"), "halt");
  expect(JSON.parse(read(inStore("config.json")))).toEqual({ projects: { "~/app/": { mode: "halt" } } });
});

test("mutes from the variable, the user, the project and the session add up, and each can be undone", async () => {
  const muted = (folder, sessionId) => loadSettings({ project: inHome(folder), sessionId }).muted;
  const set = async (on) => {
    await setMuted(undefined, "no-progress", on);
    await setMuted(inHome("trees/fix"), "same-result", on);
    await setSessionMuted("s", "nothing-new", on);
    await setSessionMuted("s", "drift", on);
  };
  write(inStore("config.json"), '{\n  "retentionDays": 365, // audits\n}\n');
  process.env.ATTRACTORFLOW_MUTE = " drift, ";
  await set(true);
  await set(true);
  expect(muted("app", "s")).toEqual(["drift", "no-progress", "same-result", "nothing-new"]);
  expect(muted("trees", "other")).toEqual(["drift", "no-progress"]);
  await set(false);
  expect(muted("app", "s")).toEqual(["drift"]);
  expect(read(inStore("config.json"))).toBe('{\n  "retentionDays": 365, // audits\n}\n');
});

test("a config.json in UTF-16 stays so", async () => {
  mkdirSync(inStore());
  writeFileSync(inStore("config.json"), '\ufeff{"mode": "halt"}', "utf16le");
  await setConfiguredMode(undefined, "off");
  expect(readFileSync(inStore("config.json"), "utf16le")).toBe('\ufeff{"mode": "off"}');
});
