// Whatever happens to a work tree, a restore brings back the checkpoint, and its undo brings back what it replaced.
import { chmodSync, existsSync, mkdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { commitAll, contents, git, put, repo, restore, take } from "../support/repo";
import { scratchDir } from "../support/scratch";

afterEach(vi.unstubAllEnvs);

async function roundTrip(root, change, folder = root) {
  const before = contents(root);
  const { id, withoutFiles } = await take(folder);
  expect(withoutFiles).toBeNull();
  if (typeof change === "function") change();
  else put(root, change);
  const after = contents(root);
  expect(after).not.toEqual(before);
  const { undo, leftAlone } = await restore(folder, id);
  expect(leftAlone).toEqual([]);
  expect(contents(root)).toEqual(before);
  await restore(folder, undo);
  expect(contents(root)).toEqual(after);
}

const spoil = (files) => Object.fromEntries(Object.keys(files).map((name) => [name, "spoilt\r\n"]));

const TEXTS = {
  "crlf.txt": "a\r\nb\r\n",
  "lf.txt": "a\nb\n",
  "mixed.txt": "\ufeffa\r\nb\nc\r",
  "id.c": "/* $Id: mine $ $Id$ */\n",
  "big.bin": Buffer.from([0, 255, 13, 10, 128]),
  "wide.ps1": Buffer.from("\ufeffhi\r\n", "utf16le"),
  empty: "",
};

test("edits, deletions and new files, tracked or not", async () => {
  const root = repo({ "a.js": "1", "src/b.js": "2", "gone.js": "3" });
  put(root, { "untracked.js": "4", "gone.js": null });
  await roundTrip(root, { "a.js": "x", src: null, "untracked.js": null, "gone.js": "back", "new/deep/c.js": "5" });
});

test("line endings, ident, encodings and filters convert nothing, and no filter is run", async () => {
  const root = repo(TEXTS);
  const ran = join(scratchDir(), "ran");
  const attributes = "* text=auto eol=crlf\n*.c ident\n*.bin filter=lfs\n*.ps1 working-tree-encoding=UTF-16\n";
  put(root, { ".gitattributes": attributes });
  for (const scope of ["--local", "--global"]) {
    git(root, "config", scope, "core.autocrlf", "true");
    git(root, "config", scope, "core.safecrlf", "true");
    for (const way of ["clean", "smudge"])
      git(root, "config", scope, `filter.lfs.${way}`, `touch ${ran}; echo pointer`);
  }
  await roundTrip(root, spoil(TEXTS));
  expect(existsSync(ran)).toBe(false);
});

test("the user's repository, hooks, global settings and GIT_ variables play no part", async () => {
  const [root, other, hooks] = [repo(TEXTS), repo({ "other.txt": "other" }), scratchDir()];
  for (const name of ["reference-transaction", "post-index-change", "post-checkout", "monitor"]) {
    writeFileSync(join(hooks, name), `#!/bin/sh\ntouch ${hooks}/ran\nexit 1\n`, { mode: 0o755 });
  }
  const settings = `[core]\nhooksPath=${hooks}\nfsmonitor=${hooks}/monitor\nsymlinks=false\nfileMode=false\nautocrlf=input
    [commit]\ngpgSign=true\n[init]\ntemplateDir=${hooks}\n[i18n]\ncommitEncoding=latin1\n`;
  put(process.env.HOME, { ".gitconfig": settings, ".config/git/attributes": "* text eol=crlf" });
  put(root, { link: { link: "lf.txt" } });
  const repositories = () => [root, other].map((each) => contents(join(each, ".git")));
  const before = repositories();
  vi.stubEnv("GIT_DIR", join(other, ".git"));
  vi.stubEnv("GIT_WORK_TREE", other);
  vi.stubEnv("GIT_INDEX_FILE", join(other, ".git/index"));
  vi.stubEnv("GIT_OBJECT_DIRECTORY", join(other, ".git/objects"));
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(process.env.HOME, ".gitconfig"));
  vi.stubEnv("GIT_CONFIG_PARAMETERS", "'core.symlinks=false'");
  await roundTrip(root, { ...spoil(TEXTS), link: null });
  expect(repositories()).toEqual(before);
  expect(existsSync(join(hooks, "ran"))).toBe(false);
});

test("executable bits come back, and a private file stays private", async () => {
  const root = repo({ "run.sh": "1", "plain.txt": "2", "private.txt": "3" });
  git(root, "config", "core.fileMode", "false");
  chmodSync(join(root, "run.sh"), 0o755);
  chmodSync(join(root, "private.txt"), 0o600);
  await roundTrip(root, () => {
    chmodSync(join(root, "run.sh"), 0o644);
    chmodSync(join(root, "plain.txt"), 0o755);
    writeFileSync(join(root, "private.txt"), "changed");
  });
  expect(statSync(join(root, "private.txt")).mode & 0o777).toBe(0o600);
});

test("odd file names", async () => {
  const names = [
    "a b",
    "-rf",
    "new\nline",
    "tab\t",
    '"quoted"',
    "back\\slash",
    "*",
    ":(top)x",
    "é/日本語😀",
    "git~1",
    " ",
  ];
  const files = Object.fromEntries(names.map((name) => [name, name]));
  const root = repo();
  put(root, files);
  const notUtf8 = Buffer.concat([Buffer.from(`${root}/caf`), Buffer.from([0xe9])]);
  if (process.platform === "linux") writeFileSync(notUtf8, "latin");
  await roundTrip(root, () => {
    put(root, { ...spoil(files), "-rf": null, "new\n[a-z]*": "new" });
    rmSync(notUtf8, { force: true });
  });
});

test("a work tree with an odd name of its own", async () => {
  await roundTrip(repo({ a: "1" }, join(scratchDir(), "my projé: [1] ")), { a: "2" });
});

test("a folder that became a link is restored without writing through the link", async () => {
  const outside = scratchDir();
  put(outside, { "a.js": "outside", "deep/b.js": "outside" });
  mkdirSync(join(outside, "c.js"));
  const root = repo({ "src/a.js": "1", "src/deep/b.js": "2", "src/c.js": "3" });
  await roundTrip(root, { src: { link: outside } });
  expect(contents(outside)).toEqual({ "a.js": "outside", "deep/b.js": "outside" });
  expect(existsSync(join(outside, "c.js"))).toBe(true);
});

test("a project reached through a link", async () => {
  const [root, links] = [repo({ a: "1" }), scratchDir()];
  put(links, { project: { link: root } });
  await roundTrip(root, { a: "2" }, join(links, "project"));
});

test("a file that is ignored but tracked is saved", async () => {
  await roundTrip(repo({ ".gitignore": "dist\n", "dist/kept.js": "1" }), { "dist/kept.js": "2" });
});

test("a file that was deleted and is now ignored comes back, and the undo removes it", async () => {
  const root = repo({ a: "1" });
  put(root, { "notes.txt": "mine" });
  await roundTrip(root, { "notes.txt": null, ".git/info/exclude": "notes.txt\n" });
});

test("a repository with no commit, and one with no file", async () => {
  const root = repo();
  await roundTrip(root, { first: "1" });
  await roundTrip(root, { first: null });
});

test("a subfolder as the project saves the whole work tree", async () => {
  const root = repo({ "packages/a/x.js": "1", "shared.js": "2" });
  await roundTrip(root, { "packages/a/x.js": "3", "shared.js": "4" }, join(root, "packages/a"));
});

test("each linked work tree has its own checkpoints", async () => {
  const root = repo({ a: "main" });
  const linked = join(root, "trees/linked");
  git(root, "worktree", "add", "-q", linked);
  const { id, files } = await take(root);
  expect(files).toBe(1);
  await roundTrip(linked, { a: "linked" });
  await expect(restore(linked, id)).rejects.toThrow(`is of the work tree ${root}`);
  expect((await restore(root, id)).changes).toEqual([]);
});

test("a rewrite to the same size and date is seen", async () => {
  const root = repo({ a: "1" });
  const write = (text) => {
    writeFileSync(join(root, "a"), text);
    utimesSync(join(root, "a"), 1e9, 1e9);
  };
  write("2");
  await roundTrip(root, () => write("3"));
});

test("the user's gc, and even a new repository, cannot hurt a checkpoint", async () => {
  const root = repo({ a: "1" });
  const { id } = await take(root);
  put(root, { ".git": null, a: "2" });
  commitAll(repo({}, root));
  git(root, "gc", "-q", "--prune=now");
  await restore(root, id, { force: true });
  expect(contents(root)).toEqual({ a: "1" });
});

test("any tree of files, folders and links can replace any other", async () => {
  const leaf = fc.oneof(
    fc.constantFrom("1", "2"),
    fc.constantFrom({ link: "a" }, { link: "../b" }, { link: "nowhere" }),
  );
  const folder = (entry) => fc.dictionary(fc.constantFrom("a", "b", "c"), entry, { minKeys: 1 });
  const tree = folder(fc.oneof(leaf, folder(fc.oneof(leaf, folder(leaf)))));
  const flat = (node, path = "top") =>
    typeof node === "string" || node.link
      ? { [path]: node }
      : Object.assign({}, ...Object.entries(node).map(([name, child]) => flat(child, `${path}/${name}`)));
  await fc.assert(
    fc.asyncProperty(tree, tree, async (before, after) => {
      await roundTrip(repo(flat(before)), { top: null, ...flat(after), changed: "yes" });
    }),
    { numRuns: 20, seed: 1 },
  );
});
