import { type Command, Option } from "commander";
import { htmlOption } from "./html-option";
import { jsonOption, wholeNumber } from "./options";

const PROPOSERS = "local, cli (your Claude Code login) or api, the last two with an optional :MODEL";
const INPUTS = "transcripts or folders of them, JSON messages, text files, or - for standard input";

const commaList = (value: string, earlier: string[] = []) => [
  ...earlier,
  ...value.split(",").flatMap((item) => item.trim() || []),
];

export function addMemoryCommands(program: Command): void {
  program
    .command("context")
    .description("print the memory as a block for a system prompt; nothing if it is empty")
    .option("--max-chars <n>", "the block's greatest length (default: 4000)", wholeNumber)
    .option("--project", "keep to this project, and add the commands that run its checks")
    .option("--session [id]", "add a session's regime; by default the current one, or this project's latest")
    .option("--traps", "add the mistakes that agents keep making here, and what got past them")
    .addOption(jsonOption())
    .action(async (options) => (await import("../actions/context")).context(options));

  const memory = program
    .command("memory")
    .description("see and change the long-term memory: areas of work, habits and traps");
  const command = (usage: string, description: string) =>
    memory.command(usage).description(description).addOption(jsonOption());
  const reports = () => import("../actions/memory-reports");
  const lessons = () => import("../actions/memory-lessons");
  const edits = () => import("../actions/memory-edits");
  const ingests = () => import("../actions/memory-ingest");

  command("show", "show each area of work (basin), its weight and its trend")
    .addOption(htmlOption())
    .action(async (options) => (await reports()).show(options));
  command("ingest", "learn from conversations; each counts once")
    .argument("[path...]", INPUTS)
    .option("--all", "all sessions that Claude Code and Codex have saved")
    .option("--proposer <name>", PROPOSERS)
    .action(async (paths, options) => (await ingests()).ingest(paths, options));
  command("compare", "show what several proposers make of one conversation; changes nothing")
    .argument("<path>", "a transcript, JSON messages, a text file, or - for standard input")
    .option("--proposers <names>", `with commas between: ${PROPOSERS} (default: each that can run)`, commaList)
    .action(async (path, options) => (await ingests()).compare(path, options));
  command("runs", "list the latest ingests and comparisons")
    .argument("[filter]", "the start of a conversation's key, or part of an engine's or model's name")
    .option("--limit <n>", "how many to list", wholeNumber, 20)
    .action(async (filter, options) => (await reports()).runs(filter, options));
  command("history", "show the weights after each of the last ten changes").action(async (options) =>
    (await reports()).history(options),
  );
  command("seed", "start from basins of your own")
    .argument("<file>", "a JSON list of {label, description, keywords}")
    .option("--force", "replace the memory that is there")
    .action(async (file, options) => (await edits()).seed(file, options));
  command("add <label> [description]", "add a basin")
    .option("--keywords <words>", "with commas between", commaList)
    .action(async (label, description, options) => (await edits()).add(label, description, options));
  command("remove <id>", "remove a basin, a habit or a trap").action(async (id, options) =>
    (await edits()).remove(id, options),
  );
  const markdownOption = () =>
    new Option("--markdown", "print lines to paste into the agent's instructions").conflicts("json");
  command("habits", "list what you keep asking for or correcting")
    .addOption(markdownOption())
    .action(async (options) => (await lessons()).habits(options));
  command("traps", "list the mistakes that agents keep making in this project, and what got past them")
    .option("--all", "in every project")
    .addOption(markdownOption())
    .action(async (options) => (await lessons()).traps(options));
  command("push", "copy this machine's memory to the Worker at ATTRACTOR_API_URL")
    .option("--force", "replace the memory that is there")
    .action(async (options) => (await edits()).push(options));
  command("forget", "delete the memory: basins, habits, traps and checks, with their history and log")
    .option("--traps", "only the traps")
    .option("--yes", "do not ask first")
    .action(async (options) => (await edits()).forget(options));
}
