// Writes the page for `replay`, `demo` and `portrait`.

import type { SessionFiles } from "../clients/saved";
import type { Trajectory } from "../monitor/trajectory";
import { type Computed, compute } from "../monitor/vectors";
import { type PageContext, reportPage } from "../reports/html/report-page";
import { Reporter } from "../reports/replay/agents";
import { type Report, summarise } from "../reports/replay/summary";
import { replayTraces, storedTrace, type Traces } from "../reports/replay/traces";
import type { ReplayOptions } from "../sessions/replay";
import { embeddedText } from "../steps/step";
import { progressBar } from "./progress";
import { writePage } from "./write-page";

type Context = Pick<PageContext, "scope" | "notes" | "live">;

export async function writeReplayPage(path: string, report: Report, context: Context, options: ReplayOptions) {
  await write(path, report, await replayTraces(report.sessions, options), context, options);
}

export async function writeSamplesPage(path: string, files: SessionFiles[], options: ReplayOptions) {
  const reporter = new Reporter(options);
  const agents = [];
  for (const file of files) agents.push(...(await reporter.read(file)));
  await writeReplayPage(path, summarise(agents), { scope: "The sample sessions", notes: [], live: false }, options);
}

export async function writeStoredPage(path: string, trajectories: Trajectory[], options: ReplayOptions) {
  const traces = new Map(trajectories.map(storedTrace));
  const context = { scope: "A recorded session", notes: [], live: true };
  await write(path, summarise([...traces.keys()]), traces, context, options);
}

async function write(path: string, report: Report, traces: Traces, context: Context, options: ReplayOptions) {
  await embedTraces(traces, options);
  writePage(path, reportPage(report, traces, { ...context, window: options.window }));
}

async function embedTraces(traces: Traces, { model }: ReplayOptions): Promise<void> {
  const missing = [...traces.values()]
    .flatMap(({ steps, goals }) => [
      ...steps.map((step) => ({ holder: step, text: embeddedText(step) })),
      ...goals.map((goal) => ({ holder: goal, text: goal.text })),
    ])
    .filter(({ holder }) => !holder.vector);
  const embed = missing.length > 0 && (await model?.());
  if (!embed) return;
  const bar = progressBar("Embedding steps");
  const computed: Computed = new Map();
  bar.start(missing.length, 0);
  try {
    for (const { holder, text } of missing) {
      holder.vector = (await compute([text], embed, computed)).get(text);
      bar.increment();
    }
  } finally {
    bar.stop();
  }
}
