// Where the client gets the plugin from. It knows one source for a marketplace's name: the stage, or a release.
import { join } from "node:path";
import { packageDir } from "../../files/paths";
import { NAME, PLUGIN_ID, projectRoot, stageDir } from "../installation";
import { type JsonObject, section } from "../json-file";
import { runClient } from "./client";
import { isRelease } from "./plugin";
import { readSettings, settingsFile } from "./settings";

function sourceIn(file: string): JsonObject | undefined {
  const source = section(section(section(readSettings(file), "extraKnownMarketplaces"), NAME), "source");
  return source.source ? source : undefined;
}

export const teamSettingsFile = (): string => join(projectRoot(), ".claude", "settings.json");

const ownSource = () => sourceIn(settingsFile(projectRoot())) ?? sourceIn(settingsFile());

/** The stage of some store, if that is what the user's own settings name. */
export function declaredStage(): string | undefined {
  const path = ownSource()?.path;
  return ownSource()?.source === "directory" && typeof path === "string" && !isRelease(path) ? path : undefined;
}

/** Whether the user has added a release as a marketplace. `install` must not take its place. */
export const userChoseRelease = (): boolean => !!ownSource() && !declaredStage();

/** Whether this very program came from a marketplace, and is the copy that the client runs. */
export const runsFromRelease = (): boolean => isRelease(packageDir()) && !declaredStage();

/** The folder of the copy that the client runs here. The user's own source comes before the team's. */
export async function activeCopy(): Promise<string> {
  if (runsFromRelease()) return packageDir();
  if (declaredStage() || !(ownSource() ?? sourceIn(teamSettingsFile()))) return stageDir();
  const where = { project: projectRoot(), configDir: process.env.CLAUDE_CONFIG_DIR };
  const plugins: { id: string; installPath?: string }[] = JSON.parse(
    await runClient(["plugin", "list", "--json"], where),
  );
  return plugins.find(({ id }) => id === PLUGIN_ID)?.installPath ?? stageDir();
}
