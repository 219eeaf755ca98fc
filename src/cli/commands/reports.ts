import { type Command, InvalidArgumentError } from "commander";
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
    .description("find where saved sessions went in circles; stores nothing")
    .argument("[path...]", "transcripts, or folders of them; by default this project's")
    .option("--all", "every project's sessions")
    .option("--since <when>", "only from a date (2026-11-05) or for a period (12h, 7d, 4w)", startOfPeriod)
    .addOption(htmlOption())
    .addOption(jsonOption())
    .action(async (paths, options) => (await import("../actions/replay")).replay(paths, options));
  program
    .command("status")
    .description("show a session's regime, its steers and what followed them")
    .option("--check", "exit with 2 on unresolved trouble, a halt or a false claim of success")
    .addOption(sessionOption())
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/status")).status(options));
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
