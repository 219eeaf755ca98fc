import { existsSync, rmSync } from "node:fs";
import { isOwnFile } from "../../files/own-files";
import { storeDir } from "../../files/paths";
import { updateStored } from "../../files/stored-file";
import { INSTALLATION_FORMAT, installationPath, projectRoot, stageDir } from "../../setup/installation";
import { INSTALLERS, installerFor, registrationsOf } from "../../setup/installers";
import { nodeCopy, removeNodeCopy } from "../../setup/node-copy";
import { removeLink } from "../../setup/on-path";
import { removePluginFolder } from "../../setup/plugin-folder";
import { purge } from "../../setup/purge";
import { printable } from "../../text/text";

const say = (text: string) => console.log(printable(text));

export async function uninstall(options: { client?: string; project?: boolean; purge?: boolean }): Promise<void> {
  const installers = options.client ? [installerFor(options.client)] : INSTALLERS;
  // An update that changes nothing, so that a damaged record is moved aside and does not stop us.
  const installation = isOwnFile(installationPath())
    ? await updateStored(installationPath(), INSTALLATION_FORMAT, () => undefined)
    : undefined;
  const recorded = installation?.registrations ?? [];
  const unrecorded = (installation ? installers : INSTALLERS).flatMap((installer) =>
    registrationsOf(installer, recorded).length > 0 ? [] : installer.unrecorded(),
  );
  const all = [...recorded, ...unrecorded];
  const chosen = installers
    .flatMap((installer) => registrationsOf(installer, all))
    .filter(({ project }) => !options.project || project === projectRoot());
  if (options.purge && chosen.length < all.length)
    throw new Error("another client still uses the data; leave out --purge, or --client to remove it from all");
  if (options.project && chosen.length === 0) {
    throw new Error(
      `it was not installed for ${projectRoot()} alone; \`attractor mode off --project\` silences it here`,
    );
  }
  const remaining = new Set(all);
  for (const registration of chosen) {
    remaining.delete(registration);
    const installer = installerFor(registration.client);
    for (const line of await installer.unregister(registration, registrationsOf(installer, [...remaining]))) say(line);
  }
  if (remaining.size > 0) {
    if (chosen.length === 0) say("It was not installed for that client.");
    const registrations = [...remaining];
    await updateStored(installationPath(), INSTALLATION_FORMAT, (stored) => stored && { ...stored, registrations });
    return;
  }

  removeLink(installation?.link);
  removePluginFolder(stageDir());
  if (!removeNodeCopy()) say(`${nodeCopy()} is in use; delete it once your sessions have ended.`);
  if (isOwnFile(installationPath())) rmSync(installationPath());
  say(chosen.length > 0 ? "Restart any open session, whose hooks are now gone." : "The plugin was not installed.");
  for (const line of installers.flatMap((installer) => installer.leftovers?.() ?? [])) say(line);
  if (options.purge) {
    const others = purge();
    say(`Deleted our data in ${storeDir()}${others.length > 0 ? `, and left ${others.join(", ")}` : ""}.`);
  } else if (existsSync(storeDir())) say(`Your data is still in ${storeDir()}.`);
}
