// The links from the client to our hooks.
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { x } from "tinyexec";
import { version } from "../../../package.json";
import { readText } from "../../files/files";
import { packageDir } from "../../files/paths";
import { safeLine } from "../../redaction/safe-line";
import { count } from "../../text/text";
import { checkClient } from "./client";
import { effectiveSetting } from "./settings";
import { NAME, PLUGIN_ID, projectRoot, stageDir } from "../installation";
import { section } from "../json-file";
import { pathProblem } from "../on-path";
import { withScratchStore } from "../scratch-store";
import { type HookScript, isStaged, readHooks, staleFiles } from "../stage";
import { type Check, fail, ok, REINSTALL, warn } from "../checks/check";

/** More repetitions of one failure than any rule lets pass. */
const LOOP_STEPS = 8;

/** The installed hook, or this package's own if nothing is installed. */
function recordingHook(): HookScript {
  const own = { command: process.execPath, args: [join(packageDir(), "dist", "hooks-post-tool-batch.js")] };
  return (isStaged() && readHooks(stageDir()).PostToolBatch?.[0]?.hooks[0]) || own;
}

export const client: Check = async () => ok(`Claude Code ${await checkClient()}`);

export const node: Check = async () => {
  const { command } = recordingHook();
  if (!existsSync(command)) return fail(`the hooks run on ${command}, which is missing`, REINSTALL);
  const found = (await x(command, ["--version"], { timeout: 10_000, throwOnError: true })).stdout.trim();
  if (found.localeCompare("v20.19", "en", { numeric: true }) >= 0) return ok(`${found} at ${command}`);
  return fail(`the hooks run on ${command}, which is ${found}`, "Run `attractor install` with Node 20.19 or later.");
};

export const plugin: Check = () => {
  const project = projectRoot();
  const enabled = effectiveSetting(project, (settings) => section(settings, "enabledPlugins")[PLUGIN_ID]);
  const source = effectiveSetting(
    project,
    (settings) => section(section(section(settings, "extraKnownMarketplaces"), NAME), "source").path,
  )?.value;
  if (source && source !== stageDir()) {
    return fail(
      `Claude Code runs the plugin in ${source}, not the one in ${stageDir()}`,
      "Set ATTRACTORFLOW_HOME as it was when you installed, or run `attractor install` to use this store.",
    );
  }
  if (!isStaged()) return fail(`not installed in ${stageDir()}`, REINSTALL);
  if (!enabled) return fail(`not registered with Claude Code for you or for ${project}`, REINSTALL);
  if (!enabled.value) return fail(`disabled in ${enabled.file}`, `Set "${PLUGIN_ID}" to true there.`);
  const missing = Object.values(readHooks(stageDir()))
    .flatMap((groups) => groups.flatMap(({ hooks }) => hooks.flatMap(({ args }) => args.slice(-1))))
    .find((script) => !existsSync(script));
  if (missing) return fail(`${missing} is missing`, "Run `attractor install` from a fresh copy of the package.");
  const stale = staleFiles();
  if (stale.length === 0) return ok(`${version} in ${stageDir()}, enabled in ${enabled.file}`);
  return warn(`stale: it differs from this program in ${count(stale.length, "file")}, such as ${stale[0]}`, REINSTALL);
};

export const hooksAllowed: Check = () => {
  const switches = ["disableAllHooks", "allowManagedHooksOnly"].flatMap((key) => {
    const found = effectiveSetting(projectRoot(), (settings) => settings[key]);
    return found?.value === true ? [fail(`${key} in ${found.file} turns our hooks off`, "Remove that setting.")] : [];
  });
  return switches.length > 0 ? switches : ok("no setting turns hooks off");
};

/** Plays a loop to the hook, as the client would, until it steers. */
export const steering: Check = async () => {
  const { command, args } = recordingHook();
  if (!existsSync(command)) return fail("not tried, because Node is missing", REINSTALL);
  return withScratchStore("doctor", async (store) => {
    const env = { ATTRACTORFLOW_HOME: store, ATTRACTORFLOW_MODE: "steer", ATTRACTORFLOW_DISABLE_PERSISTENCE: "0" };
    for (let step = 1; step <= LOOP_STEPS; step++) {
      const tool_response = "Exit code 1\nFAIL sum.test.js\nAssertionError: expected 3 to be 4\nTests: 1 failed";
      const call = { tool_use_id: `${step}`, tool_name: "Bash", tool_input: { command: "npm test" }, tool_response };
      const stdin = JSON.stringify({ session_id: "doctor", tool_calls: [call] });
      const { exitCode, stdout, stderr } = await x(command, args, { stdin, timeout: 10_000, nodeOptions: { env } });
      const script = basename(args.at(-1) ?? "");
      if (exitCode !== 0)
        return fail(`${script} crashed: ${safeLine(/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr, 200)}`, REINSTALL);
      if (stdout.includes("additionalContext")) return ok(`the hook recorded a trial loop and steered at step ${step}`);
    }
    const logged = readText(join(store, "errors.log"))?.split("\t").at(-1);
    return fail(`the hook let a trial loop pass${logged ? `: ${logged.trim()}` : ""}`, REINSTALL);
  });
};

export const path: Check = () => {
  const problem = pathProblem();
  if (!problem) return ok("`attractor` is on the PATH");
  // Before an install, the folder that the remedy names does not exist.
  return warn(problem.detail, isStaged() ? problem.remedy : REINSTALL);
};
