import type { Command } from "commander";
import { jsonOption } from "./options";

export function addCheckpointCommands(program: Command): void {
  program
    .command("checkpoints")
    .description("list this work tree's checkpoints, the latest first, or delete some")
    .option("--delete <id...>", 'delete these, or "all"')
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/checkpoints")).checkpoints(options));
  program
    .command("restore")
    .description("put the files back as they were at a checkpoint; shows the changes first, and can be undone")
    .argument("<id>", 'the checkpoint, or "latest"')
    .option("-y, --yes", "do not ask")
    .option("--force", "also if HEAD has moved, or another agent is at work here")
    .addOption(jsonOption())
    .action(async (id, options) => (await import("../actions/restore")).restore(id, options));
}
