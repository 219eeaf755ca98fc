// What must never be copied into a checkpoint.
import { generateKeyPairSync } from "node:crypto";
import { renameSync, symlinkSync } from "node:fs";
import { join, win32 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { isWorkingFolder } from "../../src/checkpoints/apply";
import { takesInHome } from "../../src/checkpoints/work-tree";
import { holdsPrivateKey, isSecretFile } from "../../src/redaction/secret-files";
import { contents, put, repo, restore, stored, take } from "../support/repo";
import { scratchDir } from "../support/scratch";

afterEach(vi.unstubAllEnvs);

const words = (text) => text.trim().split(/\s+/);
const SECRET = words(`.env .env.local api/prod.env .envrc .npmrc _netrc .pgpass id_rsa deploy_id_ed25519 tls/server.key
  example.com.key cert.p12 prod.tfvars prod.tfvars.json terraform.tfstate credentials credentials.json aws-credentials.csv
  secrets.yaml secrets.prod.yaml secrets-shop.yml secrets.eu-west.json db-secret.yaml client_secret_12-ab.apps.json kubeconfig
  kubeconfig.yaml kubeconfig-eu eu.kubeconfig service-account.json shop-firebase-adminsdk-x1.json .docker/config.json
  .kube/config .ssh/config .ssh.bak/config .config/gh/hosts.yml secrets/db.txt wp-config.php .bash_history .dev.vars`);
const ORDINARY =
  words(`.env.example .env.local.sample secrets.example.yaml credentials.json.dist secrets.ts env.js jest.env.js
  credentials.py credentials.test.ts secrets.md secrets.schema.json secret-santa.json .github/workflows/secrets-scan.yml
  serviceaccount.yaml id_rsa.pub key.svg keys.json keyboard.txt tokens.json environment.yml .environment.d/a config.json
  src/secrets/index.ts credentials/form.tsx .eslintrc.json main.tf secretary.txt locales/password.json .env/bin/python`);
const COPIES = [
  ...words("~ .bak .old .orig .save .1 .2026-01-04 .~2~ .backup-20260104 -old _bak .gz").map(
    (mark) => (name) => name + mark,
  ),
  ...[" (1)", " copy", " copy 2", " - Copy", "-backup", ".prod", "2"].map(
    (mark) => (name) => name.replace(/(?<=.)\.\w+$|$/, `${mark}$&`),
  ),
  (name) => `Copy of ${name}`,
  (name) => `#${name}#`,
  (name) => name.toUpperCase(),
];

test("secret files are known by name, and their look-alikes are not", () => {
  expect(SECRET.filter((path) => !isSecretFile(path))).toEqual([]);
  expect(ORDINARY.filter(isSecretFile)).toEqual([]);
});

test("so is any copy of one", () => {
  const copies = SECRET.flatMap((path) => COPIES.map((copy) => path.replace(/[^/]+$/, copy)));
  expect([...copies, ".secrets.yaml.swp", ".credentials.json.swo"].filter((path) => !isSecretFile(path))).toEqual([]);
});

test("any folder may hold one", () => {
  const folder = fc.stringMatching(/^[\w .-]{1,12}$/);
  const property = fc.property(folder, fc.constantFrom(...SECRET), (name, path) => isSecretFile(`${name}/${path}`));
  fc.assert(property, { seed: 1 });
});

const { privateKey, publicKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
const PEM = privateKey.export({ type: "pkcs8", format: "pem" });
const KEYS = {
  deploy: PEM,
  "crlf.txt": privateKey.export({ type: "sec1", format: "pem" }).replaceAll("\n", "\r\n"),
  "locked.txt": privateKey.export({ type: "sec1", format: "pem", cipher: "aes-128-cbc", passphrase: "invented" }),
  "shop-1a2b.json": JSON.stringify({ private_key: PEM }),
  "values.yaml": `tls:\n  key: |\n${PEM.replace(/^/gm, "    ")}`,
  "cluster.yaml": `client-key-data: ${btoa(PEM)}`,
  "joined.js": `const key = ${PEM.split("\n").map(JSON.stringify).join(" +\n")};`,
  "flat.conf": PEM.replaceAll("\n", " "),
  "signing.json": JSON.stringify(privateKey.export({ format: "jwk" }), null, 2),
  "wide.txt": Buffer.from(`\ufeff${PEM}`, "utf16le"),
  "long.log": `${"x".repeat(2 ** 20 - 20)}${PEM}`,
};

test("a private key keeps its file out, however it is written", async () => {
  const root = repo({ ...KEYS, a: "1" });
  expect((await take(root)).files).toBe(1);
  expect(stored(root).match(/^\w{40} blob \d+$/gm)).toHaveLength(1);
});

test.each([
  publicKey.export({ type: "spki", format: "pem" }),
  JSON.stringify(publicKey.export({ format: "jwk" })),
  'if (text.startsWith("-----BEGIN RSA PRIVATE KEY-----")) {\n  return parse(text);\n}',
  "-----BEGIN PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----",
])("a public key, or a mention of a private one, is no key: %#", (text) => {
  expect(holdsPrivateKey(text)).toBe(false);
});

test("a key is found in a file that was saved before, also when it arrives with its folder", async () => {
  const root = repo({ "conf/a": "plain", b: "plain" });
  const outside = scratchDir();
  put(outside, { "conf/a": PEM });
  // Old enough for their dates to be trusted.
  await sleep(1200);
  const { id } = await take(root);
  put(root, { conf: null, b: PEM });
  renameSync(join(outside, "conf"), join(root, "conf"));
  expect((await take(root)).files).toBe(0);
  expect((await restore(root, id)).leftAlone).toMatchObject([{ path: "b" }, { path: "conf/a" }]);
  expect(contents(root)).toEqual({ "conf/a": PEM, b: PEM });
  expect(stored(root)).not.toContain("PRIVATE KEY");
});

test("a file that held a key at the checkpoint is not deleted once the key is out of it", async () => {
  const root = repo({ "config.py": PEM });
  const { id } = await take(root);
  put(root, { "config.py": "cleaned" });
  expect((await restore(root, id)).leftAlone).toMatchObject([{ path: "config.py" }]);
  expect(contents(root)).toEqual({ "config.py": "cleaned" });
});

test.each([
  ["a project in it", "", "shop"],
  ["the home folder itself", "", ""],
  ["a folder of settings", "", ".config/gh"],
  ["a repository above it", "me", "me/shop"],
])("a home folder under git is not copied from %s", async (_, home, folder) => {
  const root = repo({ ".bashrc": "1" });
  put(root, { [join(home, "tax.pdf")]: "HUSH", [join(folder, "a")]: "1" });
  const link = join(scratchDir(), "home");
  symlinkSync(join(root, home), link);
  vi.stubEnv("HOME", link);
  expect((await take(join(root, folder))).withoutFiles).toContain("home folder");
  expect(stored(root)).toBe("");
});

test("when the agent has moved to the home folder, its project is saved instead", async () => {
  const home = repo({ ".bashrc": "1" }, process.env.HOME);
  const project = repo({ a: "1" }, join(home, "shop"));
  expect(await take(project, { folders: [home, project] })).toMatchObject({ workTree: project, files: 1 });
});

test("a home folder that HOME does not name counts too, unless it is the project", () => {
  const homes = ["/home/ada", "/home", "/Users/ada", "C:\\Users\\ada", "/mnt/c/Users/ada"];
  expect(homes.filter((home) => !takesInHome(home, [`${home}/shop`]))).toEqual([]);
  expect([takesInHome("/home/app", ["/home/app"]), takesInHome("/home/ada/shop", [])]).toEqual([false, false]);
});

test("a program named git in the project is never run", async () => {
  const root = repo({ a: "1" });
  put(root, { git: { link: "/bin/false" }, "bin/git": { link: "/bin/false" } });
  vi.stubEnv("PATH", `.::bin:${process.env.PATH}`);
  expect((await take(root)).files).toBe(3);
});

test("the working folder is recognised in Windows paths", () => {
  const standsIn = (cwd) => isWorkingFolder("C:\\code\\shop", "src/new", cwd, win32);
  const cwds = [
    "C:\\code\\shop\\src\\new",
    "c:\\Code\\shop\\src\\new\\",
    "C:\\code\\shop\\src",
    "D:\\code\\shop\\src\\new",
  ];
  expect(cwds.map(standsIn)).toEqual([true, true, false, false]);
});
