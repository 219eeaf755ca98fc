// Plays the sample transcripts to the real hook scripts, as the client would, in a temporary store.
import { dirname, join } from "node:path";
import { playToHooks } from "../../clients/samples";
import { findSaved, readSaved, type SessionFiles } from "../../clients/saved";
import { cacheDir, packageDir } from "../../files/paths";
import { Monitor } from "../../monitor/monitor";
import { fixed } from "../../reports/figures";
import { countingOnce } from "../../reports/replay/agents";
import { lessonsOf } from "../../reports/replay/lessons";
import { recordSession } from "../../reports/replay/records";
import { sessionsOf } from "../../reports/replay/report";
import { agentStatus } from "../../reports/status";
import { colors } from "../../reports/terminal/colors";
import { inRegimeColour, paragraph } from "../../reports/terminal/terminal";
import type { Model } from "../../sessions/threads";
import { trajectoryFile } from "../../sessions/trajectory-file";
import { loadSettings } from "../../settings/settings";
import { withScratchStore } from "../../setup/scratch-store";
import { count } from "../../text/text";
import { modelOnDemand } from "../model";
import { printJson } from "../output";

export async function demo({ json, html }: { json?: boolean; html?: string }): Promise<void> {
  const model = modelOnDemand();
  await model();
  const cache = cacheDir();
  // The user's own settings must not change what the demo shows, and the demo must not touch their store.
  for (const name of Object.keys(process.env)) if (name.startsWith("ATTRACTORFLOW_")) delete process.env[name];
  const samples = join(packageDir(), "sessions");
  const all = findSaved([samples]);
  // One for each regime. Those in folders are there for the page.
  const files = all.filter(({ path }) => dirname(path) === samples);
  // The store goes before anything is printed, as a closed pipe ends the process on the spot.
  const played = await withScratchStore("demo", async (store) => {
    Object.assign(process.env, { ATTRACTORFLOW_HOME: store, ATTRACTORFLOW_CACHE: cache });
    const runs = files.map(({ path }) => play(path, model));
    await Promise.allSettled(runs);
    return Promise.all(runs);
  });
  for (const run of played) (json ? printJson : show)(run);
  if (html) await writeSamplesPage(html, all, model);
  if (!json) showNextSteps();
}

async function writeSamplesPage(path: string, files: SessionFiles[], model: Model): Promise<void> {
  const { capacity, window } = loadSettings();
  const options = { capacity, window, wants: { findings: true, digest: true, steps: true } };
  const price = countingOnce();
  const records = [];
  for (const each of files) {
    const record = await recordSession(each, options, model);
    records.push({ ...record, agents: record.agents.map(price) });
  }
  const { sessions, details } = sessionsOf(records);
  const report = { scope: "Sample sessions", sessions, ...(await lessonsOf(records, sessions, model)) };
  const { writeReportPage } = await import("../report-page");
  await writeReportPage(path, { ...report, notes: [], live: false }, details, { window, model });
}

function showNextSteps(): void {
  // In a clone there is no `attractor` on the PATH yet.
  const program = process.env.npm_lifecycle_event === "start" ? "npm start --" : "attractor";
  console.log(`Next:
  ${program} replay --all   looks through your own past sessions
  ${program} install        watches new ones`);
}

async function play(path: string, model: Model) {
  const { sessionId, steers } = await playToHooks(readSaved(path));
  const settings = loadSettings();
  const monitor = new Monitor(trajectoryFile({ sessionId, agentId: null, project: null }), { ...settings, model });
  await monitor.embedPending();
  const { goal, regime, lambda, reason, action, steps } = agentStatus(monitor.store.read(), settings.window);
  return { sessionId, goal, steps, regime, lambda, action, reason, steers };
}

function show({ regime, goal, steps, lambda, reason, steers }: Awaited<ReturnType<typeof play>>): void {
  const figures = `${count(steps, "step")}${lambda === null ? "" : `, λ ${fixed(lambda, 2)}`}`;
  console.log(paragraph(`${colors.bold(inRegimeColour(regime))}  ${goal} ${colors.dim(`(${figures})`)}`));
  if (steers.length === 0) console.log(colors.dim(paragraph(`${reason} Nothing is said.`, "  ")));
  for (const { step, text } of steers)
    console.log(`  After step ${step} the agent is told:\n${paragraph(text, "  │ ")}`);
  console.log();
}
