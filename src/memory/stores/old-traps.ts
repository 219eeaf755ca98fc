// The traps that release 0.1.0 kept: each is one loop that an agent was steered out of. No more are written.
import { join } from "node:path";
import * as z from "zod/mini";
import { listDir, readHead } from "../../files/files";
import { readStored, updateStored } from "../../files/stored-file";
import { redact } from "../../redaction/redact";
import { code, inert, quote } from "../../text/text";
import type { TrapSummary } from "../lessons/summary";
import { trapId } from "../lessons/traps";
import { oldTrapsDir } from "./location";

const text = z.string();
const loop = z.looseObject({
  sessionId: text,
  at: z.number(),
  label: text,
  failure: z.looseObject({ keys: z.array(z.number()), line: text }),
  escape: z.array(text),
});

type Loop = z.infer<typeof loop>;

export const TRAPS_FORMAT = { version: 1, schema: z.object({ project: text, traps: z.array(loop) }) };

const PROJECT = /^\ufeff?\{\s*"version":\s*\d+,\s*"project":\s*("(?:[^"\\]|\\.)*")/;

/** Each file, with the folder that its sessions began in. */
function files(): { path: string; folder: string }[] {
  return listDir(oldTrapsDir()).flatMap((name) => {
    const path = join(oldTrapsDir(), name);
    const folder = /~\w+\.json$/.test(name) ? PROJECT.exec(readHead(path, 8192))?.[1] : undefined;
    return folder ? [{ path, folder: JSON.parse(folder) }] : [];
  });
}

const idOf = (folder: string, { sessionId, at, label }: Loop) => trapId(`${sessionId} ${at} ${label}`, folder);

/** The latest of each folder first. A file that cannot be read is passed to `report`. */
export function readOldTraps(isWanted: (folder: string) => boolean, report: (error: unknown) => void) {
  return files()
    .filter(({ folder }) => isWanted(folder))
    .flatMap(({ path, folder }) => {
      try {
        return (readStored(path, TRAPS_FORMAT)?.traps ?? []).toReversed().map((trap) => asTrap(folder, trap));
      } catch (error) {
        report(error);
        return [];
      }
    });
}

function asTrap(folder: string, trap: Loop) {
  const { sessionId, at } = trap;
  // That release knew fewer kinds of secret.
  const [call, failure, steps] = [redact(trap.label), redact(trap.failure.line), trap.escape.map(redact)];
  const time = new Date(at).toISOString();
  const summary: TrapSummary = {
    id: idOf(folder, trap),
    project: folder,
    kind: "command",
    problem: `${code(call)} kept failing with ${quote(failure)}.`,
    remedy: `It passed after ${inert(steps.join(", then "), 300)}.`,
    errors: [trap.failure.keys],
    sessions: 1,
    times: 1,
    steps: steps.length,
    first: time,
    last: time,
  };
  // With the fields that `memory traps --json` gave for it.
  return { ...summary, sessionId, at, call, failure, escape: steps };
}

export async function removeOldTrap(id: string): Promise<void> {
  const folder = readOldTraps(
    () => true,
    () => {},
  ).find((trap) => trap.id === id)?.project;
  for (const file of files().filter((other) => other.folder === folder)) {
    await updateStored(
      file.path,
      TRAPS_FORMAT,
      (stored) => stored && { ...stored, traps: stored.traps.filter((trap) => idOf(file.folder, trap) !== id) },
    );
  }
}
