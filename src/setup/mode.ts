// Writes the modes that src/store/settings.ts reads. Hooks read them at every step, so they apply at once.
import { existsSync, readFileSync, rmSync } from "node:fs";
import { replaceLocked } from "../files/lock";
import { configPath, sessionModePath } from "../files/paths";
import type { Mode } from "../settings/settings";
import { followLinks, isObject } from "./files";
import { type JsonObject, parseObject, withContents } from "./json-file";

/** In both functions, an undefined mode removes the setting. */
export async function setSessionMode(sessionId: string, mode: Mode | undefined): Promise<void> {
  if (mode) await replaceLocked(sessionModePath(sessionId), () => `${mode}\n`);
  else rmSync(sessionModePath(sessionId), { force: true });
}

/** For one project, or else for the user. */
export async function setConfiguredMode(project: string | undefined, mode: Mode | undefined): Promise<void> {
  const path = followLinks(configPath());
  const produce = () => {
    const text = existsSync(path) ? readFileSync(path, "utf8") : "";
    return withContents(
      text,
      withValue(parseObject(path, text), project ? ["projects", project, "mode"] : ["mode"], mode),
    );
  };
  await replaceLocked(path, produce, { durable: true });
}

/** Sections that this leaves empty are dropped. */
function withValue(parent: JsonObject, [key = "", ...rest]: string[], value: unknown): JsonObject {
  if (rest.length === 0) return { ...parent, [key]: value };
  const child = parent[key] ?? {};
  if (!isObject(child)) throw new Error(`"${key}" in ${configPath()} is not a JSON object; correct it and try again`);
  const changed = withValue(child, rest, value);
  return { ...parent, [key]: Object.values(changed).some((kept) => kept !== undefined) ? changed : undefined };
}
