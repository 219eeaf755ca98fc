import { existsSync, rmSync } from "node:fs";
import { storeDir } from "../../files/paths";
import { updateStored } from "../../files/stored-file";
import { readSettings, settingsFile } from "../../setup/claude-code/settings";
import { INSTALLATION_FORMAT, installationPath, PLUGIN_ID, projectRoot, stageDir } from "../../setup/installation";
import { section } from "../../setup/json-file";
import { removeLink } from "../../setup/on-path";
import { purge } from "../../setup/purge";
import { newRegistration, unregister } from "../../setup/claude-code/register";
import { isStaged } from "../../setup/stage";
import { printable } from "../../text/text";

const say = (text: string) => console.log(printable(text));

export async function uninstall(options: { project?: boolean; purge?: boolean }): Promise<void> {
  // An update that changes nothing, so that a damaged record is moved aside and does not stop us.
  const installation = existsSync(installationPath())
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
  if (isStaged()) rmSync(stageDir(), { recursive: true, force: true });
  rmSync(installationPath(), { force: true });
  say(chosen.length > 0 ? "Restart any open session, whose hooks are now gone." : "The plugin was not installed.");
  if (options.purge) {
    const others = await purge();
    say(`Deleted our data in ${storeDir()}${others.length > 0 ? `, and left ${others.join(", ")}` : ""}.`);
  } else if (existsSync(storeDir())) say(`Your data is still in ${storeDir()}.`);
}

/** For when the store was deleted first, and our record with it. */
const unrecordedRegistrations = () =>
  [undefined, projectRoot()]
    .filter((project) => PLUGIN_ID in section(readSettings(settingsFile(project)), "enabledPlugins"))
    .map((project) => ({ ...newRegistration(project), keysBefore: [] }));
