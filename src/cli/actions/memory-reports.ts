import { reportOf } from "../../memory/rules/measures";
import { openMemory } from "../../memory/service/open";
import { readLessons } from "../../memory/stores/lessons-file";
import { runsView } from "../../reports/memory-runs";
import { historyView, memoryView } from "../../reports/terminal/memory";
import { printJson } from "../output";
import { writePage } from "../write-page";

interface Options {
  json?: boolean;
}

export async function show({ json, html }: Options & { html?: string }): Promise<void> {
  const memory = openMemory();
  const report = reportOf(await memory.state());
  if (json) printJson(report);
  else console.log(memoryView(report));
  if (!html) return;
  const { memoryPage } = await import("../../reports/html/memory-page");
  writePage(html, memoryPage(report, readLessons()));
}

export async function history({ json }: Options): Promise<void> {
  const snapshots = await openMemory().history();
  if (json) printJson(snapshots);
  else console.log(historyView(snapshots));
}

export async function runs(filter = "", { json, limit }: Options & { limit: number }): Promise<void> {
  const found = (await openMemory().runs())
    .filter(({ transcript, engine, model }) => transcript.startsWith(filter) || `${engine}:${model}`.includes(filter))
    .slice(-limit);
  if (json) printJson(found);
  else console.log(runsView(found));
}
