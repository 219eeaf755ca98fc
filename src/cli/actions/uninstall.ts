import { existsSync, rmSync } from "node:fs";
import { isOwnFile } from "../../files/own-files";
import { storeDir } from "../../files/paths";
import { updateStored } from "../../files/stored-file";
import { isEnabledByTeam, unrecordedRegistrations, unregister } from "../../setup/claude-code/register";
import { INSTALLATION_FORMAT, installationPath, projectRoot, stageDir } from "../../setup/installation";
import { removeLink } from "../../setup/on-path";
import { removePluginFolder } from "../../setup/plugin-folder";
import { purge } from "../../setup/purge";
import { printable } from "../../text/text";

const say = (text: string) => console.log(printable(text));

export async function uninstall(options: { project?: boolean; purge?: boolean }): Promise<void> {
  // An update that changes nothing, so that a damaged record is moved aside and does not stop us.
  const installation = isOwnFile(installationPath())
    ? await updateStored(installationPath(), INSTALLATION_FORMAT, () => undefined)
    : undefined;
  const all = installation?.registrations ?? unrecordedRegistrations();
  const chosen = options.project ? all.filter(({ project }) => project === projectRoot()) : all;
  if (options.project && chosen.length === 0) {
    throw new Error(
      `it was not installed for ${projectRoot()} alone; \`attractor mode off --project\` silences it here`,
    );
  }
  const remaining = new Set(all);
  for (const registration of chosen) {
    remaining.delete(registration);
    await unregister(registration, ![...remaining].some(({ configDir }) => configDir === registration.configDir));
    say(`Removed the plugin from ${registration.file}.`);
  }
  if (remaining.size > 0) {
    const registrations = [...remaining];
    await updateStored(installationPath(), INSTALLATION_FORMAT, (stored) => stored && { ...stored, registrations });
    return;
  }

  removeLink(installation?.link);
  removePluginFolder(stageDir());
  if (isOwnFile(installationPath())) rmSync(installationPath());
  say(chosen.length > 0 ? "Restart any open session, whose hooks are now gone." : "The plugin was not installed.");
  if (isEnabledByTeam()) {
    say("This project's .claude/settings.json is not ours to edit, and still turns the plugin on here.");
  }
  if (options.purge) {
    const others = purge();
    say(`Deleted our data in ${storeDir()}${others.length > 0 ? `, and left ${others.join(", ")}` : ""}.`);
  } else if (existsSync(storeDir())) say(`Your data is still in ${storeDir()}.`);
}
