// Settings, from the environment and <store>/config.json.
import * as z from "zod/mini";
import { decodeText, readBytes, readText } from "../files/files";
import { covers, isFullPath, realFolder } from "../files/folders";
import { configPath, sessionModePath } from "../files/paths";
import { messageOf, oneLine } from "../text/text";

export const MODES = ["off", "observe", "steer", "halt"] as const;
export type Mode = (typeof MODES)[number];

export interface Settings {
  mode: Mode;
  /** Which setting chose the mode. */
  modeSource: "session" | "environment" | "project" | "user" | "default";
  persist: boolean;
  capacity: number;
  window: number;
  retentionDays: number;
  /** The "memory" section of config.json, which the memory validates itself. */
  memory: unknown;
}

export interface Scope {
  sessionId?: string;
  project?: string;
}

// Each schema is made only when there is a value to check, which for most hooks is never.
type Rule<T> = { schema: () => z.ZodMiniType<T>; expected: string };
const modeRule = { schema: () => z.enum(MODES), expected: `one of ${MODES.join(", ")}` };
const sectionRule = { schema: () => z.record(z.string(), z.unknown()), expected: "a JSON object" };
const rangeRule = (low: number, high: number) => ({
  schema: () => z.coerce.number().check(z.refine((n) => Number.isInteger(n) && n >= low && n <= high)),
  expected: `a whole number from ${low} to ${high}`,
});
const CONFIG_KEYS = ["mode", "projects", "retentionDays", "memory"];

export type Report = (problem: string) => void;

export const refuse: Report = (problem) => {
  throw new Error(problem);
};

/** Checks one setting. It gives undefined for one that is absent, and for one that it has reported. */
function reader(report: Report) {
  return <T>(name: string, value: unknown, rule: Rule<T>) => {
    if (value === undefined || value === "") return undefined;
    const parsed = rule.schema().safeParse(value);
    if (!parsed.success) report(`${name} must be ${rule.expected}, not ${oneLine(JSON.stringify(value), 60)}`);
    return parsed.data;
  };
}

/** A bad value is passed to `report`, and its default is used. By default it is thrown instead. */
export function loadSettings(scope: Scope = {}, report = refuse): Settings {
  const read = reader(report);
  const variable = <T>(name: string, rule: Rule<T>) => read(name, process.env[name]?.trim(), rule);

  const path = configPath();
  const config = readConfig(report);
  const projects = read(`"projects" in ${path}`, config.projects, sectionRule) ?? {};
  for (const folder of Object.keys(projects).filter((folder) => !isFullPath(folder))) {
    report(`project "${oneLine(folder, 60)}" in ${path} must be an absolute folder, or start with ~`);
  }
  const nearest = Object.keys(projects)
    .filter((folder) => scope.project !== undefined && isFullPath(folder) && covers(folder, scope.project))
    .sort((a, b) => realFolder(b).length - realFolder(a).length)[0];
  const project = read(`project "${nearest}" in ${path}`, nearest && projects[nearest], sectionRule);
  const sessionMode = scope.sessionId && readText(sessionModePath(scope.sessionId))?.trim();
  const modes = [
    ["session", read("the session's mode", sessionMode, modeRule)],
    ["environment", variable("ATTRACTORFLOW_MODE", modeRule)],
    ["project", read(`"mode" of project "${nearest}" in ${path}`, project?.mode, modeRule)],
    ["user", read(`"mode" in ${path}`, config.mode, modeRule)],
  ] as const;
  const [modeSource, mode] = modes.find(([, value]) => value) ?? [];

  return {
    mode: mode ?? "steer",
    modeSource: modeSource ?? "default",
    persist:
      variable("ATTRACTORFLOW_DISABLE_PERSISTENCE", { schema: () => z.enum(["0", "1"]), expected: "0 or 1" }) !== "1",
    capacity: variable("ATTRACTORFLOW_BUFFER_CAPACITY", rangeRule(3, 10_000)) ?? 100,
    window: variable("ATTRACTORFLOW_WINDOW", rangeRule(2, 100)) ?? 8,
    retentionDays: read(`"retentionDays" in ${path}`, config.retentionDays, rangeRule(1, 3650)) ?? 30,
    memory: config.memory,
  };
}

/** For background work, where the hook that started it has already logged any bad value. */
export const tolerantSettings = (scope: Scope = {}): Settings => loadSettings(scope, () => {});

/** Reports a file that does not parse, and keys that are unknown. The values are not checked. */
export function readConfig(report: Report): Record<string, unknown> {
  const path = configPath();
  const config = reader(report)(path, parseConfig(report), sectionRule) ?? {};
  for (const key of Object.keys(config).filter((key) => !CONFIG_KEYS.includes(key))) {
    report(`${path} has the unknown setting "${oneLine(key, 40)}"; known ones are ${CONFIG_KEYS.join(", ")}`);
  }
  return config;
}

function parseConfig(report: Report): unknown {
  try {
    const bytes = readBytes(configPath());
    const text = bytes && decodeText(bytes).trim();
    return text ? JSON.parse(text) : undefined;
  } catch (error) {
    report(`${configPath()} cannot be read: ${oneLine(messageOf(error), 200)}`);
    return undefined;
  }
}
