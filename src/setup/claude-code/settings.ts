import { join } from "node:path";
import { clientDir } from "../../clients/claude-code/environment";
import { readText } from "../../files/files";
import { type JsonObject, parseObject } from "../json-file";

const MANAGED: Record<string, string> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** A project's is the personal one, which is not committed: it will hold paths of this machine. */
export const settingsFile = (project?: string): string =>
  project ? join(project, ".claude", "settings.local.json") : join(clientDir(), "settings.json");

export const readSettings = (file: string): JsonObject => parseObject(file, readText(file));

/** The value that the client would use in `project`, and the file that sets it. */
export function effectiveSetting(project: string, pick: (settings: JsonObject) => unknown) {
  const strongestFirst = [
    join(MANAGED[process.platform] ?? "/etc/claude-code", "managed-settings.json"),
    settingsFile(project),
    join(project, ".claude", "settings.json"),
    settingsFile(),
  ];
  return strongestFirst
    .map((file) => ({ file, value: pick(readSettings(file)) }))
    .find(({ value }) => value !== undefined);
}
