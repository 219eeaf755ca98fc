import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { findTranscripts, projectsDir, projectTranscriptDirs } from "../../clients/claude-code/transcript-files";
import { type AgentReport, Reporter } from "../../reports/replay/agents";
import { summarise } from "../../reports/replay/summary";
import { replayView } from "../../reports/terminal/replay";
import { day, many } from "../../reports/wording";
import { loadSettings } from "../../settings/settings";
import { messageOf, printable } from "../../text/text";
import { modelOnDemand } from "../model";
import { printJson } from "../output";
import { progressBar } from "../progress";

interface Options {
  all?: boolean;
  since?: number;
  json?: boolean;
  html?: string;
}

const MAX_FAULTS_SHOWN = 10;

export async function replay(paths: string[], options: Options): Promise<void> {
  const { all, since, json, html } = options;
  // On a machine with memory to spare, V8 lets the heap grow to four times what is in use.
  setFlagsFromString("--heap-growing-percent=25");
  const settings = loadSettings();
  const files = chooseFiles(paths, options);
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
  const reporter = new Reporter(
    files.map(({ path }) => path),
    replaying,
    since,
  );
  const total = files.reduce((bytes, { size }) => bytes + size, 0);
  let done = 0;
  const agents: AgentReport[] = [];
  const faults = new Map<string, string>();
  if (!(json && process.stdout.isTTY)) bar.start(total, 0);
  for (const { path, size } of files) {
    try {
      const found = await reporter.read(path);
      if (json) for (const { regimes: _, ...agent } of found) printJson(agent);
      if (!json || html) agents.push(...found);
    } catch (error) {
      faults.set(path, messageOf(error));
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
function chooseFiles(paths: string[], { all, since, html }: Options): { path: string; size: number }[] {
  if (all && paths.length > 0) throw new Error("give either paths or --all, not both");
  const places = paths.length > 0 ? paths : all ? [projectsDir()] : projectTranscriptDirs(process.cwd());
  const found = findTranscripts(paths.length > 0 ? paths : places.filter(existsSync));
  const files = found.flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (html && stats && !stats.isFile())
      throw new Error(`--html reads a transcript twice, so ${path} has to be a file`);
    return stats && stats.mtimeMs >= (since ?? 0) ? [{ path, size: stats.size }] : [];
  });
  if (files.length > 0) return files;
  const period = since && found.length > 0 ? ` since ${day(since)}` : "";
  console.error(printable(`No transcripts${period} in ${places.join(" or ")}.`));
  if (paths.length === 0 && found.length === 0) {
    const further = all
      ? "Set CLAUDE_CONFIG_DIR if they are elsewhere"
      : "`attractor replay --all` reads every project";
    console.error(`${further}; \`attractor demo\` shows samples.`);
  }
  return [];
}
