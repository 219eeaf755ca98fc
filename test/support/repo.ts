// Real git repositories, and their files as plain values.
import { execFileSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { CheckpointRepository } from "../../src/checkpoints/repository";
import { restoreCheckpoint } from "../../src/checkpoints/restore";
import { takeCheckpoint } from "../../src/checkpoints/take";
import { trajectoryFile } from "../../src/sessions/trajectory-file";
import { scratchDir } from "./scratch";

const SETTINGS = ["user.name=Test", "user.email=test@example.com", "protocol.file.allow=always"];

export const git = (cwd, ...args) =>
  execFileSync("git", [...SETTINGS.flatMap((setting) => ["-c", setting]), ...args], {
    cwd,
    encoding: "utf8",
    stdio: "pipe",
    maxBuffer: 2 ** 26,
  });

/** A value is a file's contents, `{ link }`, or null to remove the path. Whatever was there is replaced. */
export function put(root, files) {
  for (const [name, value] of Object.entries(files)) {
    const path = join(root, name);
    rmSync(path, { recursive: true, force: true });
    if (value === null) continue;
    mkdirSync(dirname(path), { recursive: true });
    if (typeof value.link === "string") symlinkSync(value.link, path);
    else writeFileSync(path, value);
  }
}

/** With `files` committed, if there are any. */
export function repo(files = {}, root = scratchDir()) {
  mkdirSync(root, { recursive: true });
  git(root, "init", "-q");
  put(root, files);
  if (Object.keys(files).length > 0) commitAll(root);
  return root;
}

export function commitAll(root) {
  git(root, "add", "-Af");
  git(root, "commit", "-qm", "Work");
}

/** Every file and link under a folder, by path, with one character for each byte. It skips `.git` there. */
export function contents(root, folder = "") {
  const at = (path) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, "latin1")]);
  const entries = readdirSync(at(folder), "latin1").flatMap((name) => {
    const path = folder + name;
    const stats = lstatSync(at(path));
    if (path === ".git") return [];
    if (stats.isDirectory()) return Object.entries(contents(root, `${path}/`));
    if (stats.isSymbolicLink()) return [[path, { link: readlinkSync(at(path)) }]];
    const text = readFileSync(at(path), "latin1");
    return [[path, stats.mode & 0o100 ? { executable: text } : text]];
  });
  return Object.fromEntries(entries);
}

/** The contents of every object in a work tree's checkpoint repository, whether or not a checkpoint holds it. */
export function stored(root) {
  const { gitDir } = new CheckpointRepository(root);
  return existsSync(gitDir) ? git(gitDir, "cat-file", "--batch", "--batch-all-objects") : "";
}

export const cellIn = (project, sessionId = "s1") => trajectoryFile({ sessionId, agentId: null, project });

export const take = (folder, options = {}) => takeCheckpoint(cellIn(folder), { folders: [folder], ...options });

export const restore = (folder, id, options = {}) => restoreCheckpoint(id, { folder, confirm: () => true, ...options });
