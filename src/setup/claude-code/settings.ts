// Claude Code's settings files, in which we are a guest.
import { readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { clientDir } from "../../clients/claude-code/environment";
import { makePrivateDir, PRIVATE_FILE, readText } from "../../files/files";
import { replaceFile } from "../../files/replace";
import { type JsonObject, parseObject, withContents } from "../json-file";
import { followLinks } from "../links";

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

/**
 * Lets the client change `file`, and then `amend` the result; null removes the file. The client reorders and
 * reindents all of it, so the changes are carried over to the text as the user had it.
 */
export async function changeSettings(
  file: string,
  byClient: () => Promise<void>,
  amend: (settings: JsonObject) => JsonObject | null,
): Promise<void> {
  readSettings(file);
  const target = followLinks(file);
  const stats = statSync(target, { throwIfNoEntry: false });
  const original = stats ? readFileSync(target, "utf8") : "";
  // The client cannot write through a link whose target has no folder.
  if (target !== file) makePrivateDir(dirname(target));
  await byClient();
  const amended = amend(readSettings(file));
  if (!amended) return rmSync(target, { force: true });
  const text = withContents(original, amended);
  if (text !== readText(file)) replaceFile(target, text, stats?.mode ?? PRIVATE_FILE);
}
