import { Argument, type Command, Option } from "commander";
import { CLIENT_NAMES } from "../../setup/client-names";
import { jsonOption } from "./options";

export function addSetupCommands(program: Command): void {
  program
    .command("install")
    .description("add the plugin to a client, or upgrade it, and fetch the model")
    .option("--client <name>", `${CLIENT_NAMES.join(" or ")}; by default ${CLIENT_NAMES[0]}`)
    .option("--project", "for this project only; by default for all of yours")
    .option("--statusline", "show the regime in the status bar, unless you have a status line")
    .option("--context", "start each session with the memory")
    .option("--no-context", "stop doing that")
    .option("--mcp", "also register the eight tools as an MCP server")
    .option("--no-mcp", "remove the MCP server")
    .action(async (options) => (await import("../actions/install")).install(options));
  program
    .command("uninstall")
    .description("remove the plugin; your data stays")
    .option("--client <name>", "from this client only; by default from all")
    .addOption(new Option("--project", "from this project only").conflicts("purge"))
    .option("--purge", "also delete sessions, checkpoints, memory, settings and the model")
    .action(async (options) => (await import("../actions/uninstall")).uninstall(options));
  program
    .command("doctor")
    .description("check each link from the client to the store; exits with 1 if one fails")
    .option("--client <name>", "by default, each that it is installed for")
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/doctor")).doctor(options));
  program
    .command("mode")
    .description("show the mode, or set it at once; by default for all of your projects")
    .addArgument(
      new Argument("[mode]", "`default` removes the setting").choices(["off", "observe", "steer", "halt", "default"]),
    )
    .addOption(new Option("--project", "for this project").conflicts("session"))
    .option("--session [id]", "for one session; by default the current one, or this project's latest")
    .addOption(jsonOption())
    .action(async (mode, options) => (await import("../actions/mode")).mode(mode, options));
  program
    .command("statusline")
    .description("print one line for the client's status bar, given its JSON on stdin")
    .action(async () => (await import("../actions/statusline")).statusline());
}
