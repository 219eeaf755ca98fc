// Lessons as lines of text, for a prompt, a terminal or a file of instructions. Each is one line and holds no tag.
import { code, count, inert, quote } from "../../text/text";
import type { ProjectCheck } from "./checks";
import { groupBy } from "./digest";
import type { Habit } from "./habits";
import type { Trap } from "./traps";

const CHECK_NAMES = { test: "Tests", lint: "Lint", format: "Format", build: "Build" };

/** What got past a lint rule was always to obey it, which its message says better. */
export const trapLine = ({
  kind,
  problem,
  remedy,
}: Pick<Trap, "problem" | "remedy"> & Partial<Pick<Trap, "kind">>): string =>
  inert(kind === "lint" ? problem : `${problem} ${remedy}`, 500);

export const habitLine = ({ text }: Pick<Habit, "text">, sessions: number): string =>
  `${quote(text, 140)} (${count(sessions, "session")})`;

/** One for each kind of check. */
export function checkLines(checks: ProjectCheck[]): string[] {
  const told = ({ command, folder }: ProjectCheck) => code(command, 120) + (folder && ` in ${code(folder)}`);
  return groupBy(checks, ({ kind }) => kind).flatMap(([usual, ...others]) => {
    const also = others.length > 0 ? `; also ${others.map(told).join(", ")}` : "";
    return usual ? `${CHECK_NAMES[usual.kind]}: ${told(usual)}${also}` : [];
  });
}
