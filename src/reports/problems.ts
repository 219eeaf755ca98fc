// How a problem is put to a person, in the terminal and on the page alike.
import type { Problem } from "../detection/problems/problems";

const PROBLEM_NAMES: Record<Problem["kind"], string> = {
  trouble: "unresolved trouble",
  halt: "a halt",
  "false-claim": "a false claim of success",
  "unverified-claim": "a claim of success that was not checked",
  "failing-checks": "checks that fail",
  "weakened-tests": "weakened tests",
  blocked: "refused calls",
  unfinished: "an unfinished run",
};

/** "checks that fail and weakened tests". */
export function problemList(problems: Problem[]): string {
  const names = [...new Set(problems.map(({ kind }) => PROBLEM_NAMES[kind]))];
  return [names.slice(0, -1).join(", "), names.at(-1)].filter(Boolean).join(" and ");
}
