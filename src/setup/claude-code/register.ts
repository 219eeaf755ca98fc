// Turns the staged plugin on and off, through the client's own commands.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { clientDir } from "../../clients/claude-code/environment";
import { removeIfEmpty } from "../../files/files";
import { launcherPath, NAME, PLUGIN_ID, projectRoot, type Registration, stageDir } from "../installation";
import { changeJsonFile, type JsonObject, section } from "../json-file";
import { shellPath, windowsCommand } from "../shell";
import { runClient } from "./client";
import { runsFromRelease, teamSettingsFile, userChoseRelease } from "./marketplace";
import { effectiveSetting, readSettings, settingsFile } from "./settings";

const OUR_ENTRIES = { enabledPlugins: PLUGIN_ID, extraKnownMarketplaces: NAME };

const scope = ({ project }: Registration) => ["--scope", project ? "local" : "user"];

const statusLineForSh = () => `${shellPath(launcherPath())} statusline`;

export const statusLineCommand = (): string =>
  process.platform === "win32" ? windowsCommand(launcherPath(), "statusline") : statusLineForSh();

// Release 0.1.0 wrote the first on Windows too.
const hasOurStatusLine = (settings: JsonObject) =>
  [statusLineForSh(), statusLineCommand()].some((command) => command === section(settings, "statusLine").command);

/** Whose status line is in effect here. */
export function statusLineOwner(): "ours" | "other" | "none" {
  const found = effectiveSetting(projectRoot(), ({ statusLine }) => statusLine);
  if (!found) return "none";
  return hasOurStatusLine({ statusLine: found.value }) ? "ours" : "other";
}

export function newRegistration(project?: string): Registration {
  const file = settingsFile(project);
  const keysBefore = existsSync(file) ? Object.keys(readSettings(file)) : null;
  return { file, project, configDir: process.env.CLAUDE_CONFIG_DIR ? clientDir() : undefined, keysBefore };
}

export async function register(registration: Registration, withStatusLine: boolean): Promise<void> {
  const plugin = (...args: string[]) => runClient(["plugin", ...args, ...scope(registration)], registration);
  // The marketplace has turned it on already, perhaps for one project only.
  const isOn = runsFromRelease();
  if (isOn && !withStatusLine) return;
  const byClient = async () => {
    if (isOn) return;
    if (!userChoseRelease()) await plugin("marketplace", "add", stageDir());
    await plugin("install", PLUGIN_ID);
    // Older clients work from a copy, which only this refreshes.
    await plugin("update", PLUGIN_ID);
  };
  await changeJsonFile(
    registration.file,
    (settings) => {
      if (hasOurStatusLine(settings)) section(settings, "statusLine").command = statusLineCommand();
      if (withStatusLine) settings.statusLine ??= { type: "command", command: statusLineCommand() };
      return settings;
    },
    byClient,
  );
}

/** The client forgets the marketplace for every project at once, so that waits for the `last` registration. */
export async function unregister(registration: Registration, last: boolean): Promise<void> {
  const { file, keysBefore } = registration;
  // These fail if the client, the project or the plugin has already gone. The settings are cleared in any case.
  const plugin = (args: string[], where = registration) => runClient(["plugin", ...args], where).catch(() => {});
  const existed = existsSync(file);
  const byClient = async () => {
    await plugin(["uninstall", PLUGIN_ID, ...scope(registration)]);
    if (last) await plugin(["marketplace", "remove", NAME], { ...registration, project: undefined });
  };
  await changeJsonFile(
    file,
    (settings) => {
      if (hasOurStatusLine(settings)) delete settings.statusLine;
      for (const [key, entry] of Object.entries(OUR_ENTRIES)) {
        const entries = section(settings, key);
        delete entries[entry];
        if (Object.keys(entries).length === 0 && !keysBefore?.includes(key)) delete settings[key];
      }
      return Object.keys(settings).length === 0 && !(existed && keysBefore) ? null : settings;
    },
    byClient,
  );
  if (registration.project && !keysBefore) removeIfEmpty(dirname(file));
}

/** For a plugin from a marketplace, and for when the store was deleted first, and our record with it. */
export const unrecordedRegistrations = (): Registration[] =>
  [undefined, projectRoot()]
    .filter((project) => PLUGIN_ID in section(readSettings(settingsFile(project)), "enabledPlugins"))
    .map((project) => ({ ...newRegistration(project), keysBefore: [] }));

export const isEnabledByTeam = (): boolean => !!section(readSettings(teamSettingsFile()), "enabledPlugins")[PLUGIN_ID];
