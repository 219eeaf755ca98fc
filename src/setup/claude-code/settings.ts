// Claude Code's settings files, in which we are a guest.
import { lstatSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { makePrivateDir, PRIVATE_FILE, readText } from "../../files/files";
import { clientDir } from "../../files/paths";
import { replaceFile } from "../../files/replace";
import { followLinks } from "../files";
import { type JsonObject, parseObject, withContents } from "../json-file";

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
  const link = lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() ? readlinkSync(file) : undefined;
  let changed: JsonObject;
  try {
    await byClient();
    changed = readSettings(file);
  } finally {
    // The client puts a file in the place of a link whose target it cannot write.
    if (link && !lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) {
      rmSync(file, { force: true });
      symlinkSync(link, file);
    }
  }
  const amended = amend(changed);
  if (!amended) return rmSync(target, { force: true });
  makePrivateDir(dirname(target));
  const text = withContents(original, amended);
  if (text !== readText(file)) replaceFile(target, text, stats?.mode ?? PRIVATE_FILE);
}
