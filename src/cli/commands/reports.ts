import { Argument, type Command, InvalidArgumentError } from "commander";
import { EVIDENCE_KINDS } from "../../settings/evidence-kinds";
import { htmlOption } from "./html-option";
import { jsonOption, sessionOption, wholeNumber } from "./options";

const HOURS: Record<string, number> = { h: 1, d: 24, w: 168 };

function startOfPeriod(value: string): number {
  const [, amount, unit = ""] = /^(\d{1,5}) ?([hdw])$/.exec(value) ?? [];
  if (amount) return Date.now() - Number(amount) * (HOURS[unit] ?? 0) * 3_600_000;
  const midnight = new Date(`${value}T00:00`);
  // A day that the month does not have would roll over into the next.
  if (/^\d{4}-\d\d-\d\d$/.test(value) && midnight.getDate() === Number(value.slice(8))) return midnight.getTime();
  throw new InvalidArgumentError("It must be a date such as 2026-11-05, or a period such as 12h, 7d or 4w.");
}

export function addReportCommands(program: Command): void {
  program
    .command("demo")
    .description("run seven sample sessions through the real hooks, and show each regime")
    .addOption(htmlOption())
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/demo")).demo(options));
  program
    .command("replay")
    .description("find doubtful claims, recurring mistakes and loops in saved sessions; stores nothing")
    .argument(
      "[path...]",
      "saved sessions, folders of them, session ids, or - for standard input; by default this project's",
    )
    .option("--check", "exit with 2 if a session has a problem")
    .option("--all", "every project's sessions")
    .option("--since <when>", "only from a date (2026-11-05) or for a period (12h, 7d, 4w)", startOfPeriod)
    .addOption(htmlOption())
    .addOption(jsonOption())
    .action(async (paths, options) => (await import("../actions/replay")).replay(paths, options));
  program
    .command("status")
    .description("show whether a session went well: its problems, regime, changes and checks")
    .option("--check", "exit with 2 if the run has a problem")
    .addOption(sessionOption())
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/status")).status(options));
  program
    .command("mute")
    .description("silence the latest steer's trouble, or a kind of evidence, for this session")
    .addArgument(new Argument("[kind]", "a kind of evidence").choices(EVIDENCE_KINDS))
    .option("--project", "mute the kind in all of this project's sessions")
    .option("--undo", "take a mute back")
    .addOption(sessionOption())
    .addOption(jsonOption())
    .action(async (kind, options) => (await import("../actions/mute")).mute(kind, options));
  program
    .command("portrait")
    .description("draw a session's phase portrait: where its steps lie, and where it was steered")
    .addOption(sessionOption())
    .option("--agent <id>", "a subagent of the session; by default the main agent")
    .addOption(htmlOption())
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/portrait")).portrait(options));
  program
    .command("sessions")
    .description("list recorded sessions, the latest first")
    .option("--limit <n>", "how many to list", wholeNumber, 20)
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/sessions")).sessions(options));
}
