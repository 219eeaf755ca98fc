import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import {
  findAllSaved,
  findProjectSaved,
  findSaved,
  findSavedById,
  type SessionFiles,
  savedFolders,
} from "../../clients/saved";
import { type AgentReport, Reporter } from "../../reports/replay/agents";
import { summarise } from "../../reports/replay/summary";
import { replayView } from "../../reports/terminal/replay";
import { day, many } from "../../reports/wording";
import { loadSettings } from "../../settings/settings";
import { messageOf, printable } from "../../text/text";
import { FOUND_PROBLEMS } from "../exit-codes";
import { modelOnDemand } from "../model";
import { printJson } from "../output";
import { progressBar } from "../progress";

interface Options {
  all?: boolean;
  since?: number;
  json?: boolean;
  check?: boolean;
  html?: string;
}

const MAX_FAULTS_SHOWN = 10;

export async function replay(paths: string[], options: Options): Promise<void> {
  const { all, since, json, html } = options;
  // On a machine with memory to spare, V8 lets the heap grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=25");
  const settings = loadSettings();
  const files = await chooseFiles(paths, options);
  if (files.length === 0 && options.check) process.exitCode = 1;
  if (files.length === 0) return;

  const bar = progressBar(`Reading ${many(files.length, "transcript")}`);
  const load = modelOnDemand();
  let loading: ReturnType<typeof load> | undefined;
  // The first load may show a download or a warning, on the line that the bar is using.
  async function loadAside() {
    const wasActive = bar.isActive;
    bar.stop();
    const embed = await load();
    if (wasActive) bar.start(total, done);
    return embed;
  }
  const replaying = { ...settings, model: () => (loading ??= loadAside()) };
  const reporter = new Reporter(replaying, since);
  const total = files.reduce((bytes, { size }) => bytes + size, 0);
  let done = 0;
  const agents: AgentReport[] = [];
  const faults = new Map<string, string>();
  if (!(json && process.stdout.isTTY)) bar.start(total, 0);
  let hasProblems = false;
  for (const { size, ...session } of files) {
    try {
      const found = await reporter.read(session);
      hasProblems ||= found.some(({ problems }) => problems.length > 0);
      if (json) for (const { regimes: _, ...agent } of found) printJson(agent);
      if (!json || html) agents.push(...found);
    } catch (error) {
      faults.set(session.path, messageOf(error));
    }
    done += size;
    bar.update(done);
  }
  bar.stop();

  const notes = [
    reporter.skippedLines > 0 && `Skipped ${many(reporter.skippedLines, "line")} that could not be read.`,
    faults.size > 0 && files.length > 1 && `Skipped ${many(faults.size, "file")} that could not be read.`,
  ].filter((note) => note !== false);
  const allFailed = faults.size === files.length;
  if (allFailed || paths.some((path) => faults.has(resolve(path)))) process.exitCode = 1;
  else if (options.check && hasProblems) process.exitCode = FOUND_PROBLEMS;
  const where = all ? "All projects" : paths.length > 0 ? "The transcripts given" : "This project";
  const scope = since ? `${where}, since ${day(since)}` : where;
  const report = summarise(agents);
  if (!json && !allFailed) console.log(replayView(report, scope, !html));
  for (const [path, fault] of [...faults].slice(0, MAX_FAULTS_SHOWN))
    console.error(printable(`attractor: cannot read ${path}: ${fault}`));
  for (const note of notes) console.error(note);
  if (html && !allFailed)
    await (await import("../report-page")).writeReplayPage(html, report, { scope, notes, live: false }, replaying);
}

/** Says where it looked if it finds none. */
async function chooseFiles(
  paths: string[],
  { all, since, html }: Options,
): Promise<(SessionFiles & { size: number })[]> {
  if (all && paths.length > 0) throw new Error("give either paths or --all, not both");
  let found = all ? findAllSaved() : paths.flatMap(findNamed);
  if (!all && paths.length === 0) found = await findProjectSaved(process.cwd());
  const files = [...new Map(found.map((session) => [session.path, session])).values()].flatMap((session) => {
    const stats = session.path === "-" ? undefined : statSync(session.path, { throwIfNoEntry: false });
    if (html && !stats?.isFile())
      throw new Error(`--html reads a transcript twice, so ${session.path} has to be a file`);
    return (stats?.mtimeMs ?? Date.now()) >= (since ?? 0) ? [{ ...session, size: stats?.size ?? 0 }] : [];
  });
  if (files.length > 0) return files;
  const period = since && found.length > 0 ? ` since ${day(since)}` : "";
  const whose = all || paths.length > 0 ? "" : ` of ${process.cwd()}`;
  console.error(
    printable(`No transcripts${whose}${period} in ${(paths.length > 0 ? paths : savedFolders()).join(" or ")}.`),
  );
  if (paths.length === 0 && found.length === 0) {
    const further = all ? "Name their folder if they are elsewhere" : "`attractor replay --all` reads every project";
    console.error(`${further}; \`attractor demo\` shows samples.`);
  }
  return [];
}

/** A path, or a session's id or its start. */
function findNamed(name: string): SessionFiles[] {
  if (name === "-" || existsSync(name) || !/^[\w-]{6,}$/.test(name)) return findSaved([name]);
  const found = findSavedById(name);
  if (found.length === 0) throw new Error(`${name} does not exist, and no saved session has that id`);
  if (found.length > 1) throw new Error(`${found.length} sessions have ids that start with ${name}; give more of it`);
  return found;
}
