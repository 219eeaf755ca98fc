// Codex's hooks.json, in which we are a guest. Codex knows a trusted hook by its definition and by its place in the
// file, so our commands do not change from one version to the next, and nobody else's hook is moved to make room.
import { join } from "node:path";
import { clientDir } from "../../clients/codex/environment";
import { isObject } from "../../files/commented-json";
import { readText } from "../../files/files";
import { type Registration, stageDir } from "../installation";
import { type JsonObject, parseObject, section } from "../json-file";
import { hookCommand, type Role } from "../launcher";

export const BUNDLE = "hooks-codex.js";
const EMBEDDER = "hooks-post-tool-use.js";
/** From this store or another. */
const OUR_COMMAND = /\/plugin\/(?:dist\/|hooks\/start )hooks-(?:codex|post-tool-use)\.js'?$/;

interface Group {
  matcher?: string;
  hooks?: { command?: string }[];
}

export const hooksFile = (): string => join(clientDir(), "hooks.json");

/** By event. */
function ourGroups(): Record<string, Group> {
  const hook = (bundle: string, role: Role, timeout = 10) => ({
    type: "command",
    command: hookCommand(stageDir(), role, bundle),
    timeout,
  });
  const quiet = hook(BUNDLE, "silent-hook");
  // Codex allows these no longer.
  const brief = hook(BUNDLE, "silent-hook", 3);
  const embedder = { ...hook(EMBEDDER, "after-call", 60), async: true };
  return {
    SessionStart: { hooks: [hook(BUNDLE, "hook")] },
    UserPromptSubmit: { hooks: [hook(BUNDLE, "step")] },
    // An agent whose patches keep failing fires no other hook.
    PreToolUse: { matcher: "^apply_patch$", hooks: [hook(BUNDLE, "before-patch")] },
    PostToolUse: { hooks: [hook(BUNDLE, "step"), embedder] },
    Stop: { hooks: [quiet] },
    SubagentStop: { hooks: [quiet] },
    Interrupt: { hooks: [brief] },
    SessionEnd: { hooks: [brief] },
  };
}

export function isOurs(hook: { command?: unknown } | null): boolean {
  const command = String(hook?.command);
  const isAsWritten = (group: Group) => group.hooks?.some((ours) => ours.command === command);
  return OUR_COMMAND.test(command) || Object.values(ourGroups()).some(isAsWritten);
}

const hasOurs = (group: Group | null) => Array.isArray(group?.hooks) && group.hooks.some(isOurs);

/** Throws if there is no safe way to add to it. */
export function readHooksFile(file: string): JsonObject {
  const settings = parseObject(file, readText(file));
  const { hooks = {} } = settings;
  if (isObject(hooks) && Object.values(hooks).every(Array.isArray)) return settings;
  throw new Error(`"hooks" in ${file} is not a list for each event, so it was left alone; correct it and try again`);
}

const eventsIn = (settings: JsonObject) => section(settings, "hooks") as Record<string, Group[]>;

export const hasOurHooks = (settings: JsonObject): boolean => Object.values(eventsIn(settings)).flat().some(hasOurs);

export const keysOf = (settings: JsonObject): string[] => [
  ...Object.keys(settings),
  ...Object.keys(eventsIn(settings)).map((event) => `hooks.${event}`),
];

/** The group with `ours` in place of our hooks. The user may have added their own to it. */
function replacing(group: Group, ours: Group["hooks"] = []): Group[] {
  const all = group.hooks ?? [];
  const hooks = all.filter((hook) => !isOurs(hook)).toSpliced(all.findIndex(isOurs), 0, ...ours);
  return hooks.length > 0 ? [{ ...group, hooks }] : [];
}

export function withOurHooks(settings: JsonObject): JsonObject {
  const hooks = { ...eventsIn(settings) };
  for (const [event, ours] of Object.entries(ourGroups())) {
    const groups = hooks[event] ?? [];
    const first = groups.find(hasOurs);
    const refreshed = (group: Group) => (hasOurs(group) ? replacing(group, group === first ? ours.hooks : []) : group);
    hooks[event] = first ? groups.flatMap(refreshed) : [...groups, ours];
  }
  return { ...settings, hooks };
}

/** Null if the file was ours alone. */
export function withoutOurHooks(settings: JsonObject, { keysBefore }: Registration): JsonObject | null {
  const hooks: JsonObject = {};
  for (const [event, groups] of Object.entries(eventsIn(settings))) {
    const kept = groups.flatMap((group) => (hasOurs(group) ? replacing(group) : group));
    if (kept.length > 0 || groups.length === 0 || keysBefore?.includes(`hooks.${event}`)) hooks[event] = kept;
  }
  const { hooks: _, ...others } = settings;
  if (Object.keys(hooks).length > 0 || keysBefore?.includes("hooks")) return { ...settings, hooks };
  return keysBefore || Object.keys(others).length > 0 ? others : null;
}

/** Whether taking our hooks out would move one of the user's. */
export const hasHooksAfterOurs = (settings: JsonObject): boolean =>
  Object.values(eventsIn(settings)).some((groups) => {
    const hooks = groups.flatMap((group) => group?.hooks ?? []);
    return hooks.some(isOurs) && !hooks.slice(hooks.findIndex(isOurs)).every(isOurs);
  });
