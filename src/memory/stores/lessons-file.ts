// lessons.json: the habits, traps and checks, ready to be read. Hooks read it, so it is small and loads little.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { readText } from "../../files/files";
import { contains } from "../../files/folders";
import { projectOf } from "../../files/projects";
import { CHECK_KINDS, MISTAKE_KINDS } from "../lessons/digest";
import type { Lessons } from "../lessons/summary";
import { LESSONS_VERSION, lessonsPath } from "./location";

const text = z.string();
const number = z.number();
const seen = { sessions: number, first: text, last: text };

const schema: z.ZodMiniType<Lessons> = z.object({
  habits: z.array(
    z.object({
      id: text,
      text,
      task: z.boolean(),
      projects: z.array(text),
      local: z.array(z.object({ project: text, text, sessions: number })),
      ...seen,
    }),
  ),
  traps: z.array(
    z.object({
      id: text,
      project: z.nullable(text),
      kind: z.enum(MISTAKE_KINDS),
      problem: text,
      remedy: text,
      times: number,
      steps: number,
      errors: z.array(z.array(number)),
      ...seen,
    }),
  ),
  checks: z.array(
    z.object({ project: text, kind: z.enum(CHECK_KINDS), command: text, folder: text, sessions: number }),
  ),
  projects: z.array(z.object({ project: text, months: z.record(text, number) })),
});

export const LESSONS_FORMAT = { version: LESSONS_VERSION, schema };

/** All of them, or given a folder, those that apply there: its project's, the machine's and the user's. */
export function readLessons(folder?: string): Lessons {
  const json = readText(lessonsPath());
  if (json === undefined) return { habits: [], traps: [], checks: [], projects: [] };
  try {
    const stored = JSON.parse(json);
    // Narrowed before it is checked, since checking every project's would take longer than all the rest.
    if (stored.version === LESSONS_FORMAT.version)
      return schema.parse(folder === undefined ? stored : applyingIn(folder, stored));
  } catch {
    // The parser's own message would quote the file.
  }
  throw new Error(`${lessonsPath()} is damaged, or from a newer AttractorFlow; the next ingest rewrites a damaged one`);
}

function applyingIn(folder: string, { habits, traps, checks, projects }: Lessons): Lessons {
  const here = knownProject(
    folder,
    projects.map(({ project }) => project),
  );
  return {
    habits,
    traps: traps.filter(({ project }) => project === null || project === here),
    checks: checks.filter(({ project }) => project === here),
    projects: projects.filter(({ project }) => project === here),
  };
}

/** Outside a repository nothing marks a project's top, so it is the nearest folder that a session began in. */
function knownProject(folder: string, known: string[]): string {
  const own = projectOf(folder);
  if (known.includes(own) || existsSync(join(own, ".git"))) return own;
  const around = known.filter((project) => contains(project, own) && !contains(project, homedir()));
  return around.sort((a, b) => b.length - a.length)[0] ?? own;
}
