// Settings, from the environment and <store>/config.json.
import { lstatSync } from "node:fs";
import { readText } from "../files/files";
import { configPath, sessionModePath, sessionMutePath } from "../files/paths";
import { isDue } from "../files/stamps";
import { hash } from "../text/text";
import { readConfig } from "./config";
import { projectSettings } from "./project-settings";
import { checked, checkedKinds, MODE, type Mode, type Report, type Rule, SWITCH, wholeNumber } from "./values";

export { readConfig } from "./config";
export { MODES, type Mode, type Report } from "./values";

export interface Settings {
  mode: Mode;
  /** Which setting chose the mode. */
  modeSource: "unreadable" | "session" | "environment" | "project" | "user" | "team" | "default";
  /**
   * Why the settings cannot be understood. What they say may be "off" or "keep for a year", so the other fields then
   * record nothing and delete nothing.
   */
  unreadable?: string;
  /** The kinds of evidence that must not lead to a steer. */
  muted: string[];
  persist: boolean;
  capacity: number;
  window: number;
  retentionDays: number;
  /** For all checkpoints together. */
  checkpointLimitBytes: number;
  /** The "memory" section of config.json, which the memory validates itself. */
  memory: unknown;
}

export interface Scope {
  sessionId?: string;
  /** Any folder of the project, in any of its work trees. */
  project?: string;
}

const FAIL_SAFE = {
  mode: "off",
  modeSource: "unreadable",
  persist: false,
  retentionDays: Number.POSITIVE_INFINITY,
  checkpointLimitBytes: Number.POSITIVE_INFINITY,
} as const;

const CAPACITY = wholeNumber(3, 10_000);
const WINDOW = wholeNumber(2, 100);

export const refuse: Report = (problem) => {
  throw new Error(problem);
};

/** Each bad value is passed to `report`, which by default throws. If it returns, see `unreadable`. */
export function loadSettings(scope: Scope = {}, report = refuse): Settings {
  let unreadable: string | undefined;
  const reportGrave: Report = (problem) => {
    unreadable ??= problem;
    report(problem);
  };
  const variable = <T>(name: string, rule: Rule<T>, onBad: Report) =>
    checked(name, process.env[name]?.trim(), rule, onBad);

  const config = readConfig(reportGrave, report);
  const project = projectSettings(config.projects, scope.project);
  const sessionFile = scope.sessionId && sessionModePath(scope.sessionId);
  const modes = {
    session: checked(`the mode in ${sessionFile}`, sessionFile && readText(sessionFile)?.trim(), MODE, reportGrave),
    environment: variable("ATTRACTORFLOW_MODE", MODE, reportGrave),
    project: project.mode,
    user: config.mode,
    team: variable("ATTRACTORFLOW_DEFAULT_MODE", MODE, reportGrave),
  };
  // A repository's settings for the client can set any variable, so none overrides the user's own "off".
  if ((modes.project ?? modes.user) === "off") modes.environment = undefined;
  const source = (["session", "environment", "project", "user", "team"] as const).find((name) => modes[name]);
  const mutedByVariable = checkedKinds("ATTRACTORFLOW_MUTE", process.env.ATTRACTORFLOW_MUTE, report);

  const settings: Settings = {
    mode: (source && modes[source]) ?? "steer",
    modeSource: source ?? "default",
    muted: [...new Set([...mutedByVariable, ...config.mute, ...project.mute, ...sessionMutes(scope.sessionId)])],
    persist: variable("ATTRACTORFLOW_DISABLE_PERSISTENCE", SWITCH, reportGrave) !== "1",
    capacity: variable("ATTRACTORFLOW_BUFFER_CAPACITY", CAPACITY, report) ?? 100,
    window: variable("ATTRACTORFLOW_WINDOW", WINDOW, report) ?? 8,
    retentionDays: config.retentionDays ?? 30,
    checkpointLimitBytes: config.checkpointLimitBytes ?? 2e9,
    memory: config.memory,
  };
  return unreadable ? { ...settings, ...FAIL_SAFE, unreadable } : settings;
}

export function sessionMutes(sessionId: string | undefined): string[] {
  const line = sessionId && readText(sessionMutePath(sessionId));
  return line?.match(/(?<=^mute:|,)[a-z-]+/g) ?? [];
}

/** For background work, where the hook that started it has already logged any bad value. */
export const tolerantSettings = (scope: Scope = {}): Settings => loadSettings(scope, () => {});

/** What to tell the user of settings that cannot be understood: once, and again only if they are edited in vain. */
export function settingsNotice({ unreadable }: Settings): string | undefined {
  if (!unreadable) return undefined;
  const editedAt = lstatSync(configPath(), { throwIfNoEntry: false })?.mtimeMs;
  if (!isDue(`told-of-settings-${hash(`${editedAt} ${unreadable}`).toString(36)}`)) return undefined;
  return `AttractorFlow is off, and records and deletes nothing, until this is corrected: ${unreadable}`;
}
