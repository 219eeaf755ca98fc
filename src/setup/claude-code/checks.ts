// The links from the client to our hooks.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../../package.json";
import { packageDir } from "../../files/paths";
import { count } from "../../text/text";
import { type Check, fail, ok, REINSTALL, warn } from "../checks/check";
import { checkNode, checkSteering } from "../checks/hooks";
import { PLUGIN_ID, projectRoot, stageDir } from "../installation";
import { section } from "../json-file";
import { LAUNCH_SCRIPT, LOCATIONS } from "../launcher";
import { ownNames } from "../plugin-folder";
import { staleFiles } from "../stage";
import { checkClient } from "./client";
import { activeCopy, declaredStage } from "./marketplace";
import { hookBundles } from "./plugin";
import { effectiveSetting } from "./settings";

/** The copy that the client runs, or this package if there is none that can be started as we do now. */
async function copyToTry(): Promise<string> {
  const root = await activeCopy().catch(stageDir);
  return existsSync(join(root, LAUNCH_SCRIPT)) ? root : packageDir();
}

export const client: Check = async () => ok(`Claude Code ${await checkClient()}`);

export const node: Check = async () => checkNode(await copyToTry());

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

export const steering: Check = async () => {
  const root = await copyToTry();
  const [script = ""] = hookBundles(root, "PostToolBatch");
  return checkSteering(root, script, (tool_use_id, command, output) => ({
    hook_event_name: "PostToolBatch",
    session_id: "doctor",
    tool_calls: [{ tool_use_id, tool_name: "Bash", tool_input: { command }, tool_response: `Exit code 1\n${output}` }],
  }));
};
