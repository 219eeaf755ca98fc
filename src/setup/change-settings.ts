// Writes the settings that src/settings/ reads. Hooks read them at every step, so they apply at once.
import { rmSync } from "node:fs";
import { isObject, parseCommentedJson } from "../files/commented-json";
import { decodeText, readBytes } from "../files/files";
import { isFullPath, realFolder } from "../files/folders";
import { replaceLocked } from "../files/lock";
import { configPath, sessionModePath, sessionMutePath } from "../files/paths";
import { projectOf, workTreeOf } from "../files/projects";
import type { EvidenceKind } from "../settings/evidence-kinds";
import { sessionMutes } from "../settings/settings";
import { listed, type Mode } from "../settings/values";
import { messageOf } from "../text/text";
import { type JsonObject, section, withContents } from "./json-file";
import { followLinks } from "./links";

/** An undefined mode removes the setting. */
export async function setSessionMode(sessionId: string, mode: Mode | undefined): Promise<void> {
  if (mode) await replaceLocked(sessionModePath(sessionId), () => `${mode}\n`);
  else rmSync(sessionModePath(sessionId), { force: true });
}

/** Adds a kind to the mutes of one session, or removes it. */
export const setSessionMuted = (sessionId: string, kind: EvidenceKind, muted: boolean): Promise<void> =>
  replaceLocked(sessionMutePath(sessionId), () => {
    const others = sessionMutes(sessionId).filter((other) => other !== kind);
    return `mute:${(muted ? [...others, kind] : others).join(",")}\n`;
  });

/** For the project that `folder` is in, or else for the user. An undefined mode removes the setting. */
export const setConfiguredMode = (folder: string | undefined, mode: Mode | undefined): Promise<void> =>
  changeSetting(folder, "mode", (_current, isMain) => (isMain ? mode : undefined));

/** Adds a kind to the mutes of the project that `folder` is in, or else of the user; or removes it. */
export const setMuted = (folder: string | undefined, kind: EvidenceKind, muted: boolean): Promise<void> =>
  changeSetting(folder, "mute", (current, isMain) => {
    const kinds = listed(current);
    if (muted) return isMain && !kinds.includes(kind) ? [...kinds, kind] : current;
    const others = kinds.filter((other) => other !== kind);
    return others.length > 0 ? others : undefined;
  });

/** Whether each session starts with the memory. It does not by default, so "no" removes the setting. */
export const setMemoryContext = (wanted: boolean): Promise<void> =>
  changeConfig((config) => withValue(config, ["memory", "context"], () => wanted || undefined));

/**
 * A project may have several entries: under other spellings of its folder, and for the work tree that we are in.
 * `change` sees each, so that none goes on contradicting the main one.
 */
function changeSetting(
  folder: string | undefined,
  key: string,
  change: (current: unknown, isMain: boolean) => unknown,
) {
  return changeConfig((config) => {
    const places = folder === undefined ? [[]] : entriesOf(folder, config).map((entry) => ["projects", entry]);
    let changed = config;
    for (const [index, place] of places.entries()) {
      changed = withValue(changed, [...place, key], (current) => change(current, index === 0));
    }
    return changed;
  });
}

async function changeConfig(change: (config: JsonObject) => JsonObject): Promise<void> {
  const path = followLinks(configPath());
  const produce = () => {
    const { text, encode } = readForEditing(path);
    return encode(withContents(text, change(parseConfig(text))));
  };
  await replaceLocked(path, produce, { durable: true });
}

/** The keys under "projects" for this folder's project, the main one first. */
function entriesOf(folder: string, config: JsonObject): string[] {
  const project = projectOf(folder);
  const written = Object.keys(section(config, "projects")).filter(isFullPath);
  const spellingsOf = (place: string) => written.filter((entry) => realFolder(entry) === place);
  return [
    ...new Set([spellingsOf(project)[0] ?? project, ...spellingsOf(project), ...spellingsOf(workTreeOf(folder))]),
  ];
}

/** The text with its byte order mark, and the way back to the encoding that it was saved in. */
function readForEditing(path: string) {
  const bytes = Buffer.from(readBytes(path) ?? []);
  if (bytes[0] !== 0xff && bytes[0] !== 0xfe) {
    // Refuses another encoding, whose characters would not survive.
    decodeText(bytes);
    return { text: bytes.toString(), encode: (text: string) => text };
  }
  function encode(text: string) {
    const littleEndian = Buffer.from(`\ufeff${text}`, "utf16le");
    return bytes[0] === 0xff ? littleEndian : littleEndian.swap16();
  }
  return { text: decodeText(bytes), encode };
}

function parseConfig(text: string): JsonObject {
  try {
    const config = parseCommentedJson(text) ?? {};
    if (!isObject(config)) throw new Error("it is not a JSON object");
    return config;
  } catch (error) {
    throw new Error(`${configPath()} cannot be read (${messageOf(error)}); correct it and try again`);
  }
}

/** Sections that this leaves empty are dropped. */
function withValue(
  parent: JsonObject,
  [key = "", ...rest]: string[],
  change: (current: unknown) => unknown,
): JsonObject {
  if (rest.length === 0) return { ...parent, [key]: change(parent[key]) };
  const child = parent[key] ?? {};
  if (!isObject(child)) throw new Error(`"${key}" in ${configPath()} is not a JSON object; correct it and try again`);
  const changed = withValue(child, rest, change);
  return { ...parent, [key]: Object.values(changed).some((kept) => kept !== undefined) ? changed : undefined };
}
