import type { Command } from "commander";
import { jsonOption, sessionOption, wholeNumber } from "./options";

export function addReportCommands(program: Command): void {
  program
    .command("demo")
    .description("run seven sample sessions through the real hooks, and show each regime")
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/demo")).demo(options));
  program
    .command("replay")
    .description("find where saved sessions went in circles; stores nothing")
    .argument("[path...]", "transcripts, or folders of them; by default this project's")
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
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/portrait")).portrait(options));
  program
    .command("sessions")
    .description("list recorded sessions, the latest first")
    .option("--limit <n>", "how many to list", wholeNumber, 20)
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/sessions")).sessions(options));
}
