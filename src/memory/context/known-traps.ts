// What the monitor needs to know a failure that earlier sessions met. A hook asks at every step, so this reads
// only the fields that it needs, of only this project's traps.
import * as z from "zod/mini";
import type { KnownTrap } from "../../detection/evidence/evidence";
import { readText } from "../../files/files";
import { projectOf } from "../../files/projects";
import { readStored } from "../../files/stored-file";
import { hashError } from "../../steps/output/lines";
import { inert } from "../../text/text";
import { LESSONS_VERSION, lessonsPath, oldTrapsPath } from "../stores/location";

const text = z.string();
const hashes = z.array(z.number());
const learnt = z.array(z.object({ problem: text, remedy: text, errors: z.array(hashes) }));
const OLD_FORMAT = {
  version: 1,
  schema: z.object({ traps: z.array(z.object({ failure: z.object({ line: text }), escape: z.array(text) })) }),
};

/** `folder` is where the session began. */
export function knownTraps(folder: string): KnownTrap[] {
  const old = readStored(oldTrapsPath(folder), OLD_FORMAT)?.traps ?? [];
  return [
    ...learntTraps(folder).flatMap(({ problem, remedy, errors: sets }) =>
      sets.map((errors) => ({
        errors,
        remedy: `Earlier sessions met this too: ${inert(`${problem} ${remedy}`, 300)}`,
      })),
    ),
    ...old.map(({ failure, escape: steps }) => ({
      // That release hashed lines in another way.
      errors: [hashError(failure.line)],
      remedy: `In an earlier session this failure went away after ${inert(steps.join(", then "), 200)}.`,
    })),
  ];
}

function learntTraps(folder: string) {
  const json = readText(lessonsPath());
  if (json === undefined) return [];
  const project = projectOf(folder);
  try {
    const { version, traps } = JSON.parse(json);
    const applies = (trap: { project: unknown }) => trap.project === null || trap.project === project;
    return version === LESSONS_VERSION ? learnt.parse(traps.filter(applies)) : [];
  } catch {
    // `doctor` reports a damaged file, and the next ingest rewrites it.
    return [];
  }
}
