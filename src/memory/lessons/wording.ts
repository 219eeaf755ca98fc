// Lessons as lines of text, for a prompt, a terminal or a file of instructions. Each is one line and holds no tag.
import { code, count, inert, quote } from "../../text/text";
import type { ProjectCheck } from "./checks";
import { groupBy, LINT_PASSED } from "./digest";
import type { HabitSummary } from "./summary";
import type { Trap } from "./traps";

const CHECK_NAMES = { test: "Tests", lint: "Lint", format: "Format", build: "Build" };

/** With no example, all that is known to get past a lint rule is to obey it, which its message says better. */
export const trapLine = ({ problem, remedy }: Pick<Trap, "problem" | "remedy">): string =>
  inert(remedy.startsWith(LINT_PASSED) ? problem : `${problem} ${remedy}`, 500);

/** With how often it was asked for in this project, if it is a habit there. */
export function habitLine({ text, task, sessions, local }: HabitSummary, project?: string): string {
  const own = local.find((habit) => habit.project === project);
  const when = text.startsWith("/") && !task ? ", a command typed after the agent's work" : "";
  return `${quote(text, 140)}${when} (${count(own?.sessions ?? sessions, "session")}${own ? " in this project" : ""})`;
}

/** One for each folder that they run in. */
export function checkLines(checks: ProjectCheck[]): string[] {
  return groupBy(checks, ({ folder }) => folder).map((here) => {
    const sentences = groupBy(here, ({ kind }) => kind).map((same) => {
      const [usual, ...others] = same.map(({ command }) => code(command, 120));
      const also = others.length > 0 ? `; also ${others.join(", ")}` : "";
      return `${CHECK_NAMES[same[0]?.kind ?? "test"]}: ${usual}${also}.`;
    });
    const folder = here[0]?.folder;
    return (folder ? `In ${code(folder)}: ` : "") + sentences.join(" ");
  });
}
