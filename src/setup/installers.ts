import { claudeCodeInstaller } from "./claude-code/installer";
import { codexInstaller } from "./codex/installer";
import { type Registration, readInstallation } from "./installation";
import type { Installer } from "./installer";

export const INSTALLERS: Installer[] = [claudeCodeInstaller, codexInstaller];

/** With no name, the client that came first. */
export function installerFor(name = claudeCodeInstaller.name): Installer {
  const installer = INSTALLERS.find((each) => each.name === name);
  if (installer) return installer;
  throw new Error(`there is no client "${name}"; choose ${INSTALLERS.map((each) => each.name).join(" or ")}`);
}

export const registrationsOf = (installer: Installer, all: Registration[]): Registration[] =>
  all.filter(({ client = claudeCodeInstaller.name }) => client === installer.name);

/** The clients that run our hooks, or else the default one. */
export function installersInUse(): Installer[] {
  const inUse = INSTALLERS.filter((installer) => {
    try {
      return (
        installer.unrecorded().length + registrationsOf(installer, readInstallation()?.registrations ?? []).length > 0
      );
    } catch {
      // Its checks say what cannot be read.
      return installer === installerFor();
    }
  });
  return inUse.length > 0 ? inUse : [installerFor()];
}

/** For an `install` that names no client. It renews another than the usual one, but adds to none unasked. */
export function defaultInstaller(): Installer {
  const usual = installerFor();
  if (usual.isPresent()) return usual;
  const [inUse = usual] = installersInUse();
  const other = INSTALLERS.find((each) => each.isPresent());
  if (inUse !== usual || !other) return inUse;
  throw new Error(
    `Claude Code was not found; put \`claude\` on the PATH, or run \`attractor install --client ${other.name}\``,
  );
}
