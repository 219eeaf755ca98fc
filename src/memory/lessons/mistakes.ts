// Which of an agent's failures another session might make too. A failing test, code that does not compile yet and an
// edit that did not apply are the ordinary course of work, and teach nothing.
import { safeLine } from "../../redaction/safe-line";
import { showsSecret } from "../../redaction/secret-sources";
import { baseName, looksLikeFile } from "../../steps/paths";
import { code, hash } from "../../text/text";
import { LINT_PASSED, type Mistake } from "./digest";
import { type Fix, fixForCommand, fixForProgram, headOf } from "./fixes";
import { exampleFor, FIX_STEPS } from "./lint-fixes";
import { lints, type Work, withinTree } from "./work";

type Found = Pick<Mistake, "kind" | "subject" | "line" | "example"> & { key?: string; fix?: Fix; cost?: number };

/** With more steps than this after a failure, nobody can say which of them mattered. */
export const LOOKAHEAD = 6;
const MAX_MISTAKES = 60;

/** What goes wrong, and the one way past it, are zsh's own and the same for any command. */
const SHELL_QUIRKS = [
  {
    complaint: /zsh: no matches found: |:\d+: no matches found: /,
    subject: 'a command with an unquoted glob that matches no file ("no matches found")',
    fix: "Quote the pattern, as in `--include='*.txt'`",
  },
  {
    complaint: /^(?:\(eval\)|\w*sh):\d+: =+ not found/,
    subject: "an unquoted word that begins with `=`, as in `echo ===`",
    fix: "Quote it",
  },
];
const MISSING_PROGRAM =
  /command not found: ([\w.+-]+)$|([\w.+-]+): (?:command )?not found$|'([\w.+-]+)' is not recognized as/;
const MISSING_NAME = /\b(?:unknown|no such|not found|not available|does not exist)\b/i;
/** A finding's place in the source, and then the ways in which linters name a rule. */
const FINDING =
  /^(?:\[[^\]]{1,30}\] )?(?:\S+\.\w{1,6}:\d+(?::\d+)?:? +(?:(?:error|warning|[CWE]): )?|\d+:\d+ +(?:error|warning) +)(.+)$|^([A-Z]{1,4}\d{3,4} .+)$/;
const RULES = [
  /^(?<message>.+) \((?<rule>[a-z][a-z\d_-]{2,40})\)$/,
  /^(?<rule>[A-Z]{1,4}\d{3,4}):? (?:\[\*\] )?(?<message>.+)$/,
  /^(?<message>.+?) +\[(?:(?:Error|Warning)\/)?(?<rule>[\w@/-]{3,60})\]$/,
  /^(?:\[Correctable\] )?(?<rule>[A-Z]\w+\/\w+): (?<message>.+)$/,
  /^(?<rule>(?:lint|assist)\/[\w/]+)(?<message>)/,
  /^(?<message>.+?) +(?<rule>(?:@?[\w-]+\/)*[a-z]+(?:-[a-z]+)+|eqeqeq|curly|semi|quotes|indent)$/,
];
/** A linter that runs others names only those, and their own rule begins the message. */
const RULE_WITHIN = /^([A-Z]{1,4}\d{3,4}|[a-z]+(?:-[a-z]+)+): /;
/** Some linters pass on the compiler's errors as if they were a rule. */
const NOT_A_RULE = /^(?:type-?check|syntax|compile)/;

export function mistakesIn(work: Work[], workTree: string | undefined): Mistake[] {
  const mistakes = work.flatMap((failed, i) => {
    if (failed.errorLines.length === 0) return [];
    const { id, at, failure } = failed.step;
    return read(failed, work.slice(i + 1), workTree).map(
      ({ key, kind, subject, line, example, fix, cost }): Mistake => {
        const name = `${kind} ${key ?? subject}`;
        const spent = fix ? Math.min(LOOKAHEAD, work.indexOf(fix.by, i) - i) : 1;
        return {
          id: hash(`${id} ${at} ${name}`),
          key: hash(name).toString(36),
          kind,
          subject: safeLine(subject, 120),
          line: showsSecret(line) ? "" : safeLine(line, 160),
          // No two runs of a linter print the same findings.
          errors: kind === "lint" ? [] : (failure?.errors ?? []),
          fix: fix?.text,
          example: fix && example,
          cost: cost ?? Math.max(1, spent),
        };
      },
    );
  });
  return mistakes.slice(0, MAX_MISTAKES);
}

function read(failed: Work, after: Work[], workTree: string | undefined): Found[] {
  const { step, errorLines, runs, commands } = failed;
  const later = after.slice(0, LOOKAHEAD);
  for (const line of errorLines) {
    const quirk = SHELL_QUIRKS.find(({ complaint }) => complaint.test(line));
    if (quirk) return [{ kind: "shell", subject: quirk.subject, line: "", fix: { text: quirk.fix, by: failed } }];
    const program = MISSING_PROGRAM.exec(line)?.slice(1).find(Boolean);
    if (program && commands.some((words) => words.includes(program))) {
      return [{ kind: "program", subject: program, line: "", fix: fixForProgram(program, failed, later) }];
    }
  }
  const { failure } = step;
  if (!failure || step.kind === "edit" || step.kind === "delegate" || failure.kind === "timeout") return [];
  if (failure.kind === "missing-file" && step.kind !== "run") return wrongPath(failed, later, workTree);
  if (commands.length === 0) return missingName(failed, later);

  const findings = lintFindings(failed, after);
  if (findings.length > 0) return findings;
  const isOfTheCode =
    step.counts !== undefined || errorLines.some((line) => FINDING.test(line)) || failure.kind === "syntax";
  if (isOfTheCode) return [];
  // A missing thing is known by its name, and any other complaint by its words without the names.
  const name = baseName(workTree ?? "");
  const complaint = failure.line.replace(/(['"`]).*?\1|\S+/g, (word) =>
    word === name || /[\d/\\_'"`]|\.\w/.test(word) ? "#" : word,
  );
  const key = failure.kind?.startsWith("missing") ? String(failure.errors[0]) : complaint;
  const subject = headOf(runs[0]?.words ?? commands.at(-1) ?? []).join(" ");
  return [{ kind: "command", key, subject, line: failure.line, fix: fixForCommand(failed, later) }];
}

function wrongPath({ step }: Work, later: Work[], workTree: string | undefined): Found[] {
  const [guess = "", ...others] = step.files ?? [];
  const subject = withinTree(workTree, guess);
  // An agent that then creates the file was right to look first.
  const isCreated = later.some((next) => next.step.edits?.some(({ path }) => path === guess));
  if (!subject || isCreated || (others.length > 0 && !step.failure?.line.includes(baseName(guess)))) return [];

  const stemOf = (path: string) =>
    baseName(path).replace(/^\./, "").replace(/\..*/, "").replace(/[_-]/g, "").toLowerCase();
  const found = later.flatMap((by) => {
    const [path] = by.step.outcome === "ok" && by.step.lines > 0 ? (by.step.files ?? []) : [];
    const right = path && path !== guess ? withinTree(workTree, path) : undefined;
    return right ? [{ by, right }] : [];
  });
  const namesake = found.find(({ right }) => stemOf(right) === stemOf(guess));
  if (namesake)
    return [{ kind: "path", subject, line: "", fix: { by: namesake.by, text: `It is ${code(namesake.right, 120)}` } }];

  // For a folder that was searched, the place nearby that the agent went on to.
  const near = step.kind === "search" ? found.find(({ right }) => right.startsWith(parentOf(subject))) : undefined;
  const folder = near && (looksLikeFile(baseName(near.right)) ? parentOf(near.right) : `${near.right}/`);
  const fix = near && folder ? { by: near.by, text: `The place to look was ${code(folder, 120)}` } : undefined;
  return [{ kind: "path", subject, line: "", fix }];
}

/** With its final slash; empty at the top of the work tree. */
const parentOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

/** A skill, an agent or a server's tool that is asked for by a name that nothing has. */
function missingName(failed: Work, [next]: Work[]): Found[] {
  const { tool, kind, failure } = failed.step;
  if (!failure || (kind !== "tool" && kind !== "note") || !MISSING_NAME.test(failure.line)) return [];
  const fix = next && { by: next, text: "The work went on without it" };
  return [{ kind: "tool", key: `${tool} ${failure.line}`, subject: tool, line: failure.line, fix }];
}

function lintFindings({ errorLines, findings }: Work, later: Work[]): Found[] {
  if (!findings) return [];
  const changes = later.slice(0, FIX_STEPS).flatMap((next) => next.changes);
  const rules = new Map<string, Pick<Found, "line" | "example">>();
  for (const line of errorLines) {
    const text = FINDING.exec(line.slice(0, 500))?.slice(1).find(Boolean) ?? "";
    const { rule, message = "" } = RULES.map((pattern) => pattern.exec(text)?.groups).find(Boolean) ?? {};
    if (!rule || NOT_A_RULE.test(rule)) continue;
    const [prefix = "", part] = RULE_WITHIN.exec(message) ?? [];
    const name = part ? `${rule}: ${part}` : rule;
    const known = rules.get(name) ?? { line: message.slice(prefix.length) };
    rules.set(name, { ...known, example: known.example ?? exampleFor(excerptBelow(line, findings), changes) });
  }
  const edit = later.findIndex((next) => next.step.edits !== undefined);
  const by = later.find((next, i) => edit >= 0 && i > edit && lints(next.step) && next.step.outcome === "ok");
  const fix = by && { by, text: LINT_PASSED };
  // Each finding takes an edit, and they share one more run.
  return [...rules].map(([subject, found]) => ({ kind: "lint", subject, ...found, fix, cost: 1 + 1 / rules.size }));
}

/** The source that a linter quotes between one finding and the next. */
function excerptBelow(finding: string, lines: string[]): string[] {
  const below = lines.slice(lines.indexOf(finding) + 1).slice(0, 6);
  const next = below.findIndex((line) => FINDING.test(line.slice(0, 500)));
  return next < 0 ? below : below.slice(0, next);
}
