// Installs the last commit from a git URL in each of npm's three ways, and runs the demo from each.
// Too slow for `npm test`: each way installs the build tools and builds.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { x } from "tinyexec";
import { ROOT } from "./checkout.mjs";

const scratch = mkdtempSync(join(tmpdir(), "attractor-git-"));
const env = {
  ATTRACTORFLOW_HOME: join(scratch, "store"),
  ATTRACTORFLOW_CACHE: join(ROOT, ".cache"),
  npm_config_cache: join(scratch, "npm"),
  npm_config_prefix: join(scratch, "global"),
  npm_config_yes: "true",
};

async function run(cwd, command, ...args) {
  const { exitCode, stdout, stderr } = await x(command, args, { nodePath: false, nodeOptions: { cwd, env } });
  if (exitCode !== 0) throw new Error(`${command} ${args.join(" ")} exited with ${exitCode}:\n${stderr}`);
  return stdout.trim();
}

const url = `git+${pathToFileURL(ROOT)}#${await run(ROOT, "git", "rev-parse", "HEAD")}`;
const globalProgram = join(env.npm_config_prefix, process.platform === "win32" ? "" : "bin", "attractor");
const globally = [["npm", "install", "--global", url], [globalProgram]];
const ways = {
  locally: [["npm", "install", url], [join("node_modules", ".bin", "attractor")]],
  globally,
  "globally, over an earlier copy": globally,
  "by npx": [["npx", url]],
};

try {
  for (const [way, commands] of Object.entries(ways)) {
    const project = join(scratch, way);
    mkdirSync(project);
    writeFileSync(join(project, "package.json"), "{}\n");
    for (const command of commands.slice(0, -1)) await run(project, ...command);
    const sessions = (await run(project, ...commands.at(-1), "demo", "--json")).split("\n").map(JSON.parse);
    if (!sessions.some(({ regime, steers }) => regime === "STUCK" && steers.length > 0)) {
      throw new Error(`installed ${way}, the demo did not steer`);
    }
    console.log(`ok  installed ${way}; the demo played ${sessions.length} sessions`);
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
