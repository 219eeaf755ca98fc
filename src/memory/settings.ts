// The "memory" section of config.json.
import * as z from "zod/mini";
import { modelInstalled } from "../embedding/model";
import { covers, isFullPath } from "../files/folders";
import { configPath } from "../files/paths";
import { inMainWorkTree } from "../files/projects";
import { refuse } from "../settings/settings";
import { oneLine } from "../text/text";

export interface MemorySettings {
  /** Whether finished sessions are ingested without being asked. */
  passive: boolean;
  /** Whether jobs under `claude -p` or the SDK count as sessions. */
  headless: boolean;
  /** Projects in these folders are never ingested. */
  exclude: string[];
  proposer: string;
  summaryModel?: string;
  /** Whether finished sessions go to the Worker. */
  upload: boolean;
  /** Whether each session is given the context block when it starts. */
  context: boolean;
}

export const PROPOSER = /^(?:local|(?:cli|api)(?::\S+)?)$/;
export const PROPOSER_FORMS = "local, cli, api, cli:MODEL or api:MODEL";

const flag = [z.boolean(), "true or false"] as const;
const RULES = {
  passive: flag,
  headless: flag,
  exclude: [z.array(z.string().check(z.refine(isFullPath))), "a list of absolute folders"],
  proposer: [z.string().check(z.regex(PROPOSER)), PROPOSER_FORMS],
  summaryModel: [z.string().check(z.regex(/^\S+$/)), "a model's name"],
  upload: flag,
  context: flag,
} as const;

/** A bad value is passed to `report`, and its default is used. By default it is thrown instead. */
export function memorySettings(section: unknown = {}, report = refuse): MemorySettings {
  const settings = { passive: true, headless: false, exclude: [], proposer: "local", upload: false, context: false };
  const given = z.record(z.string(), z.unknown()).safeParse(section).data;
  if (!given) report(`"memory" in ${configPath()} must be a JSON object`);
  // A mistake must not let in what the user meant to keep out, and an unknown key may be a misspelt "exclude".
  let mayKeepOut = !given;
  for (const [key, value] of Object.entries(given ?? {})) {
    const name = `"memory.${oneLine(key, 40)}" in ${configPath()}`;
    const [schema, expected] = Object.hasOwn(RULES, key) ? RULES[key as keyof typeof RULES] : [];
    if (schema?.safeParse(value).success) {
      Object.assign(settings, { [key]: value });
      continue;
    }
    mayKeepOut ||= !schema || key === "passive" || key === "exclude";
    if (schema) report(`${name} must be ${expected}, not ${oneLine(JSON.stringify(value), 60)}`);
    else report(`${name} is unknown; the settings are ${Object.keys(RULES).join(", ")}`);
  }
  if (mayKeepOut) settings.passive = false;
  return settings;
}

export const canPropose = ({ upload, proposer }: MemorySettings): boolean =>
  upload || proposer !== "local" || modelInstalled();

/** `folder` is where a session ran. To exclude a repository is to exclude its work trees, wherever they are. */
export function isExcluded({ exclude }: MemorySettings, folder: string | null): boolean {
  if (folder === null || exclude.length === 0) return false;
  return [folder, inMainWorkTree(folder)].some((place) => exclude.some((excluded) => covers(excluded, place)));
}
