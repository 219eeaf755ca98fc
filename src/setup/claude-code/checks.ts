// The links from the client to our hooks.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { x } from "tinyexec";
import { version } from "../../../package.json";
import { readText } from "../../files/files";
import { packageDir } from "../../files/paths";
import { safeLine } from "../../redaction/safe-line";
import { count } from "../../text/text";
import { type Check, fail, ok, REINSTALL, warn } from "../checks/check";
import { PLUGIN_ID, projectRoot, readInstallation, stageDir } from "../installation";
import { section } from "../json-file";
import { LAUNCH_SCRIPT, LOCATIONS, launch } from "../launcher";
import { pathProblem } from "../on-path";
import { ownNames } from "../plugin-folder";
import { withScratchStore } from "../scratch-store";
import { isStaged, staleFiles } from "../stage";
import { checkClient } from "./client";
import { activeCopy, declaredStage } from "./marketplace";
import { hookBundles } from "./plugin";
import { effectiveSetting } from "./settings";

/** More repetitions of one failure than any rule lets pass. */
const LOOP_STEPS = 8;

/** The copy that the client runs, or this package if there is none that can be started as we do now. */
async function copyToTry(): Promise<string> {
  const root = await activeCopy().catch(stageDir);
  return existsSync(join(root, LAUNCH_SCRIPT)) ? root : packageDir();
}

/** Runs Node as the hooks in `root` would. */
function runNode(root: string, nodeArgs: string[], stdin = "", env = {}) {
  const recorded = process.platform === "win32" && root === stageDir() ? readInstallation()?.node : undefined;
  const { command, args } = launch(root, recorded ?? process.execPath, "command", ...nodeArgs);
  if (!existsSync(command)) throw new Error(`the hooks run on ${command}, which is missing. ${REINSTALL}`);
  return x(command, args, { stdin, timeout: 10_000, nodePath: false, nodeOptions: { env } });
}

export const client: Check = async () => ok(`Claude Code ${await checkClient()}`);

export const node: Check = async () => {
  const { stdout } = await runNode(await copyToTry(), ["-p", "process.version + ' at ' + process.execPath"]);
  const found = stdout.trim();
  if (found.localeCompare("v20.19", "en", { numeric: true }) >= 0) return ok(found);
  if (!found) return fail("the hooks find no Node 20.19 or later", REINSTALL);
  return fail(`the hooks run on ${found}`, "Run `attractor install` with Node 20.19 or later.");
};

export const plugin: Check = async () => {
  const project = projectRoot();
  const enabled = effectiveSetting(project, (settings) => section(settings, "enabledPlugins")[PLUGIN_ID]);
  const declared = declaredStage();
  if (declared && declared !== stageDir()) {
    return fail(
      `Claude Code runs the plugin in ${declared}, not the one in ${stageDir()}`,
      "Set ATTRACTORFLOW_HOME as it was when you installed, or run `attractor install` to use this store.",
    );
  }
  const root = await activeCopy();
  if (ownNames(root).length === 0) return fail(`not installed in ${root}`, REINSTALL);
  if (!enabled) return fail(`not registered with Claude Code for you or for ${project}`, REINSTALL);
  if (!enabled.value) return fail(`disabled in ${enabled.file}`, `Set "${PLUGIN_ID}" to true there.`);
  const missing = hookBundles(root)
    .map((bundle) => join(root, "dist", bundle))
    .find((script) => !existsSync(script));
  if (missing)
    return fail(`${missing} is missing`, "Install again from a fresh copy of the package or the marketplace.");
  const stale = staleFiles(root).filter((name) => name !== LOCATIONS);
  if (stale.length === 0) return ok(`${version} in ${root}, enabled in ${enabled.file}`);
  return warn(
    `stale: it differs from this program in ${count(stale.length, "file")}, such as ${stale[0]}`,
    root === stageDir()
      ? REINSTALL
      : `Run \`claude plugin update ${PLUGIN_ID}\`, then \`!attractor install\` in a session.`,
  );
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
  const root = await copyToTry();
  const [script = ""] = hookBundles(root, "PostToolBatch");
  return withScratchStore("doctor", async (store) => {
    const env = {
      ATTRACTORFLOW_HOME: store,
      ATTRACTORFLOW_MODE: "steer",
      ATTRACTORFLOW_MUTE: "",
      ATTRACTORFLOW_DISABLE_PERSISTENCE: "0",
    };
    for (let step = 1; step <= LOOP_STEPS; step++) {
      const tool_response = "Exit code 1\nFAIL sum.test.js\nAssertionError: expected 3 to be 4\nTests: 1 failed";
      const call = { tool_use_id: `${step}`, tool_name: "Bash", tool_input: { command: "npm test" }, tool_response };
      const stdin = JSON.stringify({ hook_event_name: "PostToolBatch", session_id: "doctor", tool_calls: [call] });
      const { exitCode, stdout, stderr } = await runNode(root, [join(root, "dist", script)], stdin, env);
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
