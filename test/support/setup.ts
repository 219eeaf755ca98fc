// A user's machine: a home with an awkward name, the real client, and a PATH that can lack Node.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import which from "which";
import { CLIENT_DIR, claude } from "./client";
import { attractor, hook } from "./run";
import { scratchDir } from "./scratch";

export const PLUGIN_ID = "attractorflow@attractorflow";

/** A folder for the PATH with the shell's everyday programs, and neither Node nor a client. */
export function barePath() {
  const folder = scratchDir();
  for (const name of ["sh", "bash", "env", "cat", "git", "touch"]) symlinkSync(which.sync(name), join(folder, name));
  return folder;
}

/** Moves this test into a new home. Returns the variables under which `attractor` finds the real client and no other. */
export function newMachine() {
  const home = join(scratchDir(), `o'neil "the" $user`);
  mkdirSync(home);
  Object.assign(process.env, { HOME: home, CLAUDE_CONFIG_DIR: join(home, ".claude") });
  const PATH = [CLIENT_DIR, barePath(), join(home, ".local/bin")].join(delimiter);
  return { PATH, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_AUTOUPDATER: "1" };
}

export const inHome = (...path) => join(process.env.HOME, ...path);
export const inStore = (...path) => inHome(".attractorflow", ...path);
export const read = (path) => readFileSync(path, "utf8");

export function write(path, contents, mode) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof contents === "string" ? contents : JSON.stringify(contents), { mode });
}

/** Every file under a folder, with its contents. */
export const snapshot = (cwd) =>
  Object.fromEntries(globSync("**", { cwd, dot: true }).map((name) => [name, readFileSync(join(cwd, name), "latin1")]));

/** What a command prints. Throws if it fails. */
export async function succeed(args, options) {
  const { code, stdout, stderr } = await attractor(args, options);
  if (code !== 0) throw new Error(`attractor ${args.join(" ")} exited with ${code}: ${stderr}`);
  return stdout;
}

/** What the client lists of our plugin. */
export const listed = async (cwd) =>
  JSON.parse((await claude(["plugin", "list", "--json"], { cwd })).stdout).filter(({ id }) => id === PLUGIN_ID);

/** Fails the same test run `times` times through the real hook. Returns what the hook said. */
export async function failRepeatedly(sessionId, times, cwd = process.env.HOME) {
  const said = [];
  for (let step = 0; step < times; step++) {
    const call = {
      tool_use_id: crypto.randomUUID(),
      tool_name: "Bash",
      tool_input: { command: "npm test" },
      tool_response: "Exit code 1\nAssertionError: expected 401 to be 200\nTests: 1 failed",
    };
    said.push(await hook({ hook_event_name: "PostToolBatch", session_id: sessionId, cwd, tool_calls: [call] }));
  }
  return said.filter(Boolean);
}
