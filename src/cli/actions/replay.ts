import { existsSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import {
  findAllSaved,
  findProjectSaved,
  findSaved,
  findSavedById,
  type SessionFiles,
  savedFolders,
} from "../../clients/saved";
import { type AgentReport, countingOnce, jsonLine } from "../../reports/replay/agents";
import { lessonsOf } from "../../reports/replay/lessons";
import { type RecordOptions, recordSessions } from "../../reports/replay/records";
import { type PricedRecord, sessionsOf } from "../../reports/replay/report";
import { checkView, replayView } from "../../reports/terminal/replay";
import { storyView } from "../../reports/terminal/story";
import { day, many } from "../../reports/wording";
import type { Model } from "../../sessions/threads";
import { loadSettings } from "../../settings/settings";
import { printable } from "../../text/text";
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
  const { all, since, json, check, html } = options;
  const { capacity, window, muted } = loadSettings();
  const files = await chooseFiles(paths, options);
  if (files.length === 0 && check) process.exitCode = 1;
  if (files.length === 0) return;

  const isForPeople = !json && !check;
  const findings = isForPeople || html !== undefined;
  const wants = {
    findings,
    digest: findings && files.length > 1,
    steps: Boolean(html) || (findings && files.length === 1),
  };
  const model = modelOnDemand();
  const { records, faults, skippedLines, troubled } = await readAll(
    files,
    { capacity, window, muted, since, wants },
    model,
    options,
  );

  const notes = [
    skippedLines > 0 && `Skipped ${many(skippedLines, "line")} that could not be read.`,
    faults.size > 0 && files.length > 1 && `Skipped ${many(faults.size, "file")} that could not be read.`,
  ].filter((note) => note !== false);
  for (const [path, fault] of [...faults].slice(0, MAX_FAULTS_SHOWN))
    console.error(printable(`attractor: cannot read ${path === "-" ? "standard input" : path}: ${fault}`));
  for (const note of notes) console.error(note);

  const allFailed = faults.size === files.length;
  if (allFailed || paths.some((path) => faults.has(path === "-" ? path : resolve(path)))) process.exitCode = 1;
  else if (check && troubled.length > 0) process.exitCode = FOUND_PROBLEMS;
  // A check cannot vouch for what it could not read.
  else if (check && faults.size > 0) process.exitCode = 1;
  if (allFailed) return;
  if (check) (json ? console.error : console.log)(checkView(files.length - faults.size, troubled));
  if (!findings) return;

  const { sessions, details } = sessionsOf(records);
  let scope = paths.length > 0 ? "The sessions given" : "This project";
  if (all) scope = "All projects";
  if (since) scope += `, since ${day(since)}`;
  const report = { scope, sessions, ...(await lessonsOf(records, sessions, model)) };
  const [alone] = files.length === 1 ? details : [];
  if (isForPeople && alone)
    console.log(
      storyView(
        alone[0],
        alone[1].map((detail) => JSON.parse(detail)),
        html,
      ),
    );
  else if (isForPeople) console.log(replayView(report, html));
  if (!html) return;
  const { writeReportPage } = await import("../report-page");
  await writeReportPage(html, { ...report, notes, live: false }, details, { window, model });
}

/** Prints the lines of `--json` as they come, and keeps a record only if findings are wanted. */
async function readAll(files: SessionFiles[], recording: RecordOptions, load: Model, { json, check }: Options) {
  const bar = progressBar(`Reading ${many(files.length, "session")}`);
  let loading: ReturnType<Model> | undefined;
  // The first load may show a download or a warning, on the line that the bar is using.
  async function loadAside() {
    const wasActive = bar.isActive;
    bar.stop();
    const embed = await load();
    if (wasActive) bar.start(1, 0);
    return embed;
  }
  const extras = { model: () => (loading ??= loadAside()), onProgress: (share: number) => bar.update(share) };

  const price = countingOnce();
  const records: PricedRecord[] = [];
  const troubled: Pick<AgentReport, "sessionId" | "problems">[] = [];
  const faults = new Map<string, string>();
  let skippedLines = 0;
  if (!(json && process.stdout.isTTY)) bar.start(1, 0);
  try {
    for await (const outcome of recordSessions(files, recording, extras)) {
      const { path } = outcome.files;
      if ("error" in outcome) faults.set(path, outcome.error);
      // A job that crashed before it began must not pass its check.
      else if (check && outcome.result.empty && files.length === 1) faults.set(path, "it holds no session");
      else {
        const agents = outcome.result.agents.map(price);
        skippedLines += outcome.result.skippedLines;
        for (const { sessionId, problems } of agents) if (problems.length > 0) troubled.push({ sessionId, problems });
        if (json) for (const agent of agents) printJson(jsonLine(agent));
        if (recording.wants.findings) records.push({ ...outcome.result, agents });
      }
    }
  } finally {
    await loading;
    bar.stop();
  }
  return { records, faults, skippedLines, troubled };
}

/** Says where it looked if it finds none. */
async function chooseFiles(paths: string[], { all, since }: Options): Promise<SessionFiles[]> {
  if (all && paths.length > 0) throw new Error("give either paths or --all, not both");
  let found = all ? findAllSaved() : paths.flatMap(findNamed);
  if (!all && paths.length === 0) found = await findProjectSaved(process.cwd());
  const isRecent = ({ path }: SessionFiles) =>
    !since || (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? since) >= since;
  const files = [...new Map(found.map((session) => [session.path, session])).values()].filter(isRecent);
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
  // A session that moved between folders is saved in each.
  const { size } = new Set(found.map(({ path }) => basename(path)));
  if (size > 1) throw new Error(`${size} sessions have ids that start with ${name}; give more of it`);
  return found;
}
