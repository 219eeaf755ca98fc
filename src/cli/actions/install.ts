import { existsSync } from "node:fs";
import { version } from "../../../package.json";
import { checkModel } from "../../embedding/install";
import { isObject } from "../../files/commented-json";
import { configPath } from "../../files/paths";
import { updateStored } from "../../files/stored-file";
import { memorySettings } from "../../memory/settings";
import { findingsView } from "../../reports/terminal/findings";
import { tolerantSettings } from "../../settings/settings";
import { setMemoryContext } from "../../setup/change-settings";
import { type Finding, ok, runChecks, warn } from "../../setup/checks/check";
import { hooksAllowed, path, plugin } from "../../setup/claude-code/checks";
import { checkClient } from "../../setup/claude-code/client";
import { runsFromRelease, userChoseRelease } from "../../setup/claude-code/marketplace";
import { newRegistration, register, statusLineCommand, statusLineOwner } from "../../setup/claude-code/register";
import { diskProblem } from "../../setup/disk";
import { INSTALLATION_FORMAT, installationPath, projectRoot } from "../../setup/installation";
import { lastingNode } from "../../setup/launcher";
import { linkOntoPath } from "../../setup/on-path";
import { stage, stagedWithMcp } from "../../setup/stage";
import { messageOf } from "../../text/text";
import { installWithProgress } from "../model-progress";

interface Options {
  project?: boolean;
  statusline?: boolean;
  context?: boolean;
  mcp?: boolean;
}

export async function install(options: Options): Promise<void> {
  // Whatever can refuse does so before anything is written.
  const clientVersion = await checkClient();
  const disk = diskProblem();
  if (disk) throw new Error(`${disk.detail}. ${disk.remedy}`);
  const registration = newRegistration(options.project ? projectRoot() : undefined);
  const withStatusLine = !!options.statusline && statusLineOwner() === "none";

  const isFromMarketplace = runsFromRelease() || userChoseRelease();
  if (isFromMarketplace && options.mcp) {
    throw new Error(
      "a plugin from a marketplace has no MCP server; run `claude mcp add attractorflow -- attractor mcp`",
    );
  }
  // Refuses a record that is newer or someone else's.
  if (existsSync(installationPath())) await updateStored(installationPath(), INSTALLATION_FORMAT, () => undefined);

  if (options.context !== undefined) await setMemoryContext(options.context);
  const node = lastingNode();
  const withMcp = !isFromMarketplace && (options.mcp ?? stagedWithMcp());
  stage(node, withMcp);
  const link = linkOntoPath();
  // Noted first, so that `uninstall` can also undo a registration that fails half way.
  await updateStored(installationPath(), INSTALLATION_FORMAT, (earlier) => {
    const known = earlier?.registrations ?? [];
    const registrations = known.some(({ file }) => file === registration.file) ? known : [...known, registration];
    return { node, link: link ?? earlier?.link, registrations };
  });
  await register(registration, withStatusLine);

  const model = await fetchModel();
  const findings = await runChecks({
    plugin,
    hooks: hooksAllowed,
    model: () => model,
    path,
    ...(withMcp && { mcp: () => ok("the eight tools are registered; `--no-mcp` removes them") }),
  });
  console.log(findingsView(findings));
  const scope = registration.project ?? "all your projects";
  if (isFromMarketplace) {
    console.log(`\nClaude Code ${clientVersion} runs AttractorFlow from its marketplace, so no second copy was added.`);
  } else {
    console.log(`\nAttractorFlow ${version} is installed in Claude Code ${clientVersion}, for ${scope}.`);
    console.log("New sessions load it; in an open one, run /reload-plugins.");
  }
  console.log(statusLineNote(options.project));
  for (const note of memoryNotes()) console.log(note);
}

function memoryNotes(): string[] {
  const { memory, unreadable } = tolerantSettings();
  if (unreadable) return [`It records nothing until this is corrected: ${unreadable}`];
  const notes = [];
  if (memorySettings(memory, () => {}).passive) {
    notes.push(
      `It learns from each session that ends. To stop that, set "memory": { "passive": false } in ${configPath()}.`,
    );
  }
  if (isObject(memory) && memory.context === true) {
    notes.push("Each session starts with the memory, as `attractor context --project --traps` prints it.");
  }
  return notes;
}

/** The hooks steer without it, so this is never fatal. */
async function fetchModel(): Promise<Finding> {
  const meanwhile = "Until then loops are still caught from tool output, but there is no λ and drift goes unseen.";
  try {
    await installWithProgress();
  } catch (error) {
    return warn(messageOf(error), meanwhile);
  }
  const { ok: works, detail } = await checkModel();
  return works ? ok(detail) : warn(detail, meanwhile);
}

function statusLineNote(forProject?: boolean): string {
  return {
    ours: "The status bar shows the regime.",
    other: `Your status line is unchanged. To add the regime to it, pipe its input to: ${statusLineCommand()}`,
    none: `To see the regime in the status bar, run \`attractor install${forProject ? " --project" : ""} --statusline\`.`,
  }[statusLineOwner()];
}
