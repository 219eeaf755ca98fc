import { existsSync } from "node:fs";
import { checkModel } from "../../embedding/install";
import { isObject } from "../../files/commented-json";
import { configPath } from "../../files/paths";
import { updateStored } from "../../files/stored-file";
import { memorySettings } from "../../memory/settings";
import { findingsView } from "../../reports/terminal/findings";
import { tolerantSettings } from "../../settings/settings";
import { setMemoryContext } from "../../setup/change-settings";
import { type Finding, ok, runChecks, warn } from "../../setup/checks/check";
import { path } from "../../setup/checks/hooks";
import { diskProblem } from "../../setup/disk";
import { INSTALLATION_FORMAT, installationPath } from "../../setup/installation";
import type { InstallOptions } from "../../setup/installer";
import { defaultInstaller, installerFor } from "../../setup/installers";
import { lastingNode } from "../../setup/launcher";
import { linkOntoPath } from "../../setup/on-path";
import { stage, stagedWithMcp } from "../../setup/stage";
import { messageOf } from "../../text/text";
import { installWithProgress } from "../model-progress";

interface Options extends InstallOptions {
  client?: string;
  context?: boolean;
}

export async function install(options: Options): Promise<void> {
  // Whatever can refuse does so before anything is written.
  const plan = await (options.client ? installerFor(options.client) : defaultInstaller()).plan(options);
  const { registration } = plan;
  const disk = diskProblem();
  if (disk) throw new Error(`${disk.detail}. ${disk.remedy}`);
  // Refuses a record that is newer or someone else's.
  if (existsSync(installationPath())) await updateStored(installationPath(), INSTALLATION_FORMAT, () => undefined);

  if (options.context !== undefined) await setMemoryContext(options.context);
  const node = lastingNode();
  const withMcp = plan.withMcp ?? stagedWithMcp();
  stage(node, withMcp);
  const link = linkOntoPath();
  // Noted first, so that `uninstall` can also undo a registration that fails half way.
  await updateStored(installationPath(), INSTALLATION_FORMAT, (earlier) => {
    const known = earlier?.registrations ?? [];
    const registrations = known.some(({ file }) => file === registration.file) ? known : [...known, registration];
    return { node, link: link ?? earlier?.link, registrations };
  });
  await plan.register();

  const model = await fetchModel();
  const findings = await runChecks({
    ...plan.checks,
    model: () => model,
    path,
    ...(withMcp && { mcp: () => ok("the eight tools are registered; `--no-mcp` removes them") }),
  });
  console.log(findingsView(findings));
  console.log(["", ...plan.notes(), ...memoryNotes()].join("\n"));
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
