import type { Command } from "commander";
import type { ToolName } from "../../tools/tools";
import { jsonOption, sessionOption } from "./options";

/** The tools check the range. */
const number = (value: string) => (value.trim() ? Number(value) : Number.NaN);

export function addToolCommands(program: Command): void {
  const tool = (command: string, name: ToolName, description: string) =>
    program
      .command(command)
      .description(description)
      .addOption(sessionOption())
      .option("--agent <id>", "a subagent of the session; by default the main agent")
      .addOption(jsonOption())
      .action(async function () {
        await (await import("../actions/tools")).runTool(name, this.args, this.opts());
      });

  tool("record", "record_state", "record a state in your own words, and show the regime")
    .argument("[text...]", "up to 4,000 characters; by default, or for -, standard input")
    .option("--goal <text>", "the task, in up to 2,000 characters");
  tool("regime", "get_regime", "show the regime, its evidence and what to do, with each subagent's");
  tool("lyapunov", "get_lyapunov", "show λ: whether the steps are shrinking or growing");
  tool("trajectory", "get_trajectory", "list the latest steps, with their distances and coordinates").option(
    "-n, --steps <n>",
    "how many, from 1 to 100 (default: 20)",
    number,
  );
  tool("basin-depth", "get_basin_depth", "show how firmly the run has settled");
  tool("bifurcation", "detect_bifurcation", "show whether the run has split into two lines of work");
  tool("perturb", "inject_perturbation", "suggest one thing to do differently, from the evidence").option(
    "-m, --magnitude <m>",
    "from 0, a nudge, to 1, a change of approach (default: 0.5)",
    number,
  );
  tool("checkpoint", "checkpoint", "save the work tree's files and the run's position");
  program
    .command("mcp")
    .description("serve these eight tools over MCP, on standard input and output")
    .addOption(sessionOption())
    .action(async (options) => (await import("../../mcp/server")).serve(options));
}
