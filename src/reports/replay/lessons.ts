// What recurs across a report's sessions, as lines for a file of standing instructions.
import { instructionFiles } from "../../clients/instruction-files";
import { sum } from "../../geometry/geometry";
import { groupBy, MIN_SESSIONS, type Sighting } from "../../memory/lessons/digest";
import { embedRequests, findHabits } from "../../memory/lessons/habits";
import { findTraps, type Trap } from "../../memory/lessons/traps";
import { trapLine } from "../../memory/lessons/wording";
import type { Model } from "../../sessions/threads";
import { code, inert } from "../../text/text";
import { markdownList } from "../terminal/lessons";
import type { Lesson, Report, SessionReport } from "./overview";
import type { PricedRecord } from "./report";

/** The model is loaded only if enough sessions have requests for any to be a habit. */
export async function lessonsOf(
  records: PricedRecord[],
  sessions: SessionReport[],
  model: Model,
): Promise<Pick<Report, "traps" | "habits">> {
  const digests = records.flatMap(({ digest }) => digest ?? []);
  const clients = new Map(records.map(({ agents, client }) => [agents[0]?.sessionId, client]));
  const listed = new Map(sessions.map((session) => [session.id, session]));

  function lesson(id: string, line: string, sightings: Sighting[], isOfProject: boolean): Lesson {
    const ids = [...new Set(sightings.toSorted((a, b) => b.at - a.at).map(({ sessionId }) => sessionId))];
    const files = instructionFiles(clients.get(ids[0]));
    const project = ids.map((each) => listed.get(each)?.project).find(Boolean);
    const pasted = markdownList([line]).replace(/^- |\n$/g, "");
    return { id, line: pasted, file: isOfProject ? `${project ?? "."}/${files.project}` : files.user, sessions: ids };
  }

  function trapLesson(same: Trap[]): Lesson {
    const [first] = same as [Trap];
    const line = same.length > 1 ? lintLine(same) : trapLine(first);
    const sightings = same.flatMap((trap) => trap.sessions);
    const [times, steps] = [sum(same.map(({ times }) => times)), sum(same.map(({ steps }) => steps))];
    return { ...lesson(first.id, line, sightings, first.project !== null), times, steps };
  }

  const current = findTraps(digests).filter(({ faded }) => !faded);
  // A project's lint rules are one lesson, or they would crowd out all the others.
  const traps = groupBy(current, ({ id, kind, project }) => (kind === "lint" ? `lint ${project}` : id))
    .map(trapLesson)
    .sort((a, b) => (b.steps ?? 0) - (a.steps ?? 0));
  const embed = digests.filter(({ requests }) => requests.length > 0).length >= MIN_SESSIONS && (await model());
  const habits = (embed ? findHabits(digests, await embedRequests(digests, embed)) : [])
    // A slash command is run on purpose.
    .filter(({ task, text }) => !task && !text.startsWith("/"))
    .map(({ id, text, sessions: sightings }) => {
      const isOfProject = new Set(sightings.map(({ project }) => project)).size === 1;
      return lesson(id, asRule(inert(text, 140)), sightings, isOfProject);
    });
  return { traps, habits };
}

/** "can we add tests?" becomes "Add tests.", and any other question stays as it is. */
function asRule(request: string): string {
  const order = request.replace(/^(?:(?:can|could|would) (?:you|we) |please |let['’]?s )+|,? please\b/gi, "");
  const sentence =
    order !== request || !order.endsWith("?") ? order.replace(/(?<![。？！])$/, ".").replace(/[.?!]+$/, ".") : order;
  return sentence.charAt(0).toUpperCase() + sentence.slice(1);
}

const lintLine = (rules: Trap[]) =>
  `Run the linter before you finish. New code here keeps breaking these rules: ${rules.map(({ subject }) => code(subject)).join(", ")}.`;
