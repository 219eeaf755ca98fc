#!/usr/bin/env node
// Declares the commands and nothing more: each action is imported when it runs, so that start-up stays short.
import { Command } from "commander";
import { description, version } from "../../package.json";
import { messageOf, printable } from "../text/text";
import { addCheckpointCommands } from "./commands/checkpoints";
import { addMemoryCommands } from "./commands/memory";
import { addReportCommands } from "./commands/reports";
import { addSetupCommands } from "./commands/setup";
import { addToolCommands } from "./commands/tools";

const program = new Command("attractor").description(description).version(version).showHelpAfterError("(see --help)");
addReportCommands(program);
addSetupCommands(program);
addToolCommands(program);
addCheckpointCommands(program);
addMemoryCommands(program);

// A reader such as `head` may stop listening before we have finished.
process.stdout.on("error", (error: NodeJS.ErrnoException) => process.exit(error.code === "EPIPE" ? undefined : 1));

program.parseAsync().catch((error: unknown) => {
  console.error(`attractor: ${printable(messageOf(error))}`);
  process.exitCode = 1;
});
