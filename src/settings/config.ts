// Reads and checks <store>/config.json.
import { lstatSync } from "node:fs";
import { parseCommentedJson } from "../files/commented-json";
import { decodeText, errorCode, readBytes } from "../files/files";
import { isFullPath } from "../files/folders";
import { configPath } from "../files/paths";
import { messageOf, oneLine } from "../text/text";
import { checked, checkedKinds, MODE, type Mode, type Report, SECTION, wholeNumber } from "./values";

export interface ProjectEntry {
  /** As it is written in the file. */
  folder: string;
  mode?: Mode;
  mute: string[];
}

export interface Config {
  mode?: Mode;
  mute: string[];
  projects: ProjectEntry[];
  retentionDays?: number;
  checkpointLimitBytes?: number;
  memory?: unknown;
}

const KEYS = ["mode", "mute", "projects", "retentionDays", "checkpointLimitBytes", "memory"];
const PROJECT_KEYS = ["mode", "mute"];

/**
 * `report` gets whatever may have been meant to turn something off or to keep it longer, as any unknown key may.
 * `reportHarmless` gets the rest.
 */
export function readConfig(report: Report, reportHarmless: Report = () => {}): Config {
  const path = configPath();

  function section(name: string, value: unknown, known: string[]) {
    const fields = checked(name, value, SECTION, report) ?? {};
    for (const key of Object.keys(fields).filter((key) => !known.includes(key))) {
      report(`${name} has the unknown setting "${oneLine(key, 40)}"; known ones are ${known.join(", ")}`);
    }
    return fields;
  }

  function project([folder, value]: [string, unknown]): ProjectEntry {
    const name = `project "${oneLine(folder, 200)}" in ${path}`;
    if (!isFullPath(folder)) report(`${name} must be an absolute folder, or start with ~`);
    const fields = section(name, value, PROJECT_KEYS);
    return {
      folder,
      mode: checked(`"mode" of ${name}`, fields.mode, MODE, report),
      mute: checkedKinds(`"mute" of ${name}`, fields.mute, reportHarmless),
    };
  }

  const fields = section(path, parseFile(path, report), KEYS);
  const number = (key: string, low: number, high: number) =>
    checked(`"${key}" in ${path}`, fields[key], wholeNumber(low, high), report);
  return {
    mode: checked(`"mode" in ${path}`, fields.mode, MODE, report),
    mute: checkedKinds(`"mute" in ${path}`, fields.mute, reportHarmless),
    projects: Object.entries(checked(`"projects" in ${path}`, fields.projects, SECTION, report) ?? {}).map(project),
    retentionDays: number("retentionDays", 1, 3650),
    checkpointLimitBytes: number("checkpointLimitBytes", 1000, 1e15),
    memory: fields.memory,
  };
}

function parseFile(path: string, report: Report): unknown {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return undefined;
    const bytes = readBytes(path);
    if (!bytes) throw new Error("it is a link to a file that is not there");
    return parseCommentedJson(decodeText(bytes));
  } catch (error) {
    // A store that is not a folder has no settings, and is reported where it is written to.
    if (errorCode(error) !== "ENOTDIR") report(`${path} cannot be read: ${oneLine(messageOf(error), 200)}`);
    return undefined;
  }
}
