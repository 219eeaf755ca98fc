// A session file's format.
import * as z from "zod/mini";
import { REGIMES } from "../detection/regime";
import type { Format } from "../files/stored-file";
import type { Trajectory } from "../monitor/trajectory";
import { fromVersion1 } from "./version-1";

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === "object" && value !== null;
const isText = (value: unknown) => typeof value === "string";
const isList = Array.isArray;

/** Checks what would make detection throw. A schema for each of a hundred steps would take a quarter of a hook's time. */
function isStep(step: unknown): boolean {
  if (!isObject(step) || typeof step.n !== "number") return false;
  const { tool, label, text = "", lineHashes = "", vector = "", files = [], edits = [], checks = [], failure } = step;
  const isFailure = failure === undefined || (isObject(failure) && isList(failure.errors) && isText(failure.line));
  return isFailure && [tool, label, text, lineHashes, vector].every(isText) && [files, edits, checks].every(isList);
}

const listOf = (holds: (item: Fields) => boolean) =>
  z.custom((list) => isList(list) && list.every((item) => isObject(item) && holds(item)));
const text = z.string();
const number = z.number();

const schema = z.looseObject({
  project: z.nullable(text),
  sessionId: text,
  agentId: z.nullable(text),
  startedAt: number,
  updatedAt: number,
  total: number,
  regime: z.enum(REGIMES),
  reason: text,
  goal: z.optional(
    z.custom((goal) => isObject(goal) && isText(goal.text) && isList(goal.expected) && isList(goal.unwanted)),
  ),
  run: z.custom((run) => isObject(run) && [run.changed, run.created, run.checks, run.weakened].every(isList)),
  flagged: z.array(text),
  inbox: listOf((report) => isText(report.text)),
  perturbations: z.array(text),
  checkpoints: listOf((mark) => isText(mark.id)),
  episodes: listOf(
    ({ finding, steps, steers, failing }) =>
      isText(finding) && isList(steps) && isList(steers) && (!failing || isStep(failing)),
  ),
  steps: listOf(isStep),
});

export const TRAJECTORY_FORMAT: Format<Trajectory> = {
  version: 2,
  schema: schema as unknown as z.ZodMiniType<Trajectory>,
  migrations: { 1: fromVersion1 },
};
