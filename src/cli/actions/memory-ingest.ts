import { existsSync } from "node:fs";
import { savedFolders } from "../../clients/saved";
import { loadModel, modelInstalled } from "../../embedding/model";
import { learn } from "../../memory/ingest/learn";
import { type Source, sourcesOf } from "../../memory/ingest/sources";
import type { SessionDigest } from "../../memory/lessons/digest";
import { proposerNamed } from "../../memory/proposers/by-name";
import { openForChange, openMemory } from "../../memory/service/open";
import { type IngestResult, tryProposer } from "../../memory/service/pipeline";
import { memorySettings } from "../../memory/settings";
import { fileStore } from "../../memory/stores/file-store";
import { readLessons } from "../../memory/stores/lessons-file";
import { usesWorker } from "../../memory/stores/location";
import { emptyMemory } from "../../memory/stores/store";
import { comparisonView, ingestView } from "../../reports/memory-runs";
import { lessonsView } from "../../reports/terminal/lessons";
import { loadSettings } from "../../settings/settings";
import { printable } from "../../text/text";
import { ensureModel } from "../model";
import { printJson } from "../output";
import { progressBar } from "../progress";

type Outcome = { source: string } & (IngestResult | { applied: false; reason: string; error?: string });

async function model() {
  if (!(await ensureModel())) throw new Error("the local proposer needs the embedding model");
  return loadModel();
}

const warn = (text: string) => console.error(`attractor: ${printable(text)}`);

export async function ingest(given: string[], options: { all?: boolean; proposer?: string; json?: boolean }) {
  const folders = options.all ? savedFolders().filter(existsSync) : [];
  if (options.all && folders.length === 0)
    throw new Error(`there are no saved sessions yet in ${savedFolders().join(" or ")}`);
  const paths = [...given, ...folders];
  if (paths.length === 0 && process.stdin.isTTY) throw new Error("name what to ingest, or use --all for past sessions");
  const readAt = Date.now();
  const settings = memorySettings(loadSettings().memory);
  const sources = await sourcesOf(paths.length > 0 ? paths : ["-"], settings);
  const memory = await openForChange({ proposer: options.proposer, model, inBulk: sources.count > 1 });
  const outcomes: Outcome[] = [];
  const digests: SessionDigest[] = [];
  const bar = progressBar(`Reading ${sources.count} conversations`);
  if (sources.count > 1) bar.start(sources.count, 0);
  try {
    // A failed proposer stops the rest, since it would fail on each.
    for await (const { name: source, ...read } of sources.read()) {
      if ("reason" in read) outcomes.push({ source, applied: false, reason: read.reason });
      else if ("error" in read) outcomes.push({ source, applied: false, reason: "unreadable", error: read.error });
      else {
        digests.push(...read.digests);
        outcomes.push({ source, ...(await memory.ingest(read.conversation)) });
      }
      bar.increment();
    }
    // Whoever chose another proposer is not made to download the model, and goes without habits until they have it.
    const isLocal = !usesWorker() && (options.proposer ?? settings.proposer) === "local";
    await learn(digests, readAt, isLocal || modelInstalled() ? model : undefined);
  } finally {
    bar.stop();
    await memory.flush();
    for (const outcome of outcomes) {
      if (options.json) printJson(outcome);
      if (outcome.applied) outcome.warnings.forEach(warn);
      else if ("error" in outcome) {
        warn(`${outcome.source}: ${outcome.error}`);
        process.exitCode = 1;
      }
    }
    if (!options.json && outcomes.some((outcome) => !("error" in outcome))) console.log(ingestView(outcomes));
  }
  if (!options.json && digests.length > 1) console.log(lessonsView(readLessons()));
}

export async function compare(path: string, options: { proposers?: string[]; json?: boolean }): Promise<void> {
  const { memory: section, persist } = loadSettings();
  const settings = memorySettings(section);
  const names = options.proposers ?? ["local", "cli", ...(process.env.ANTHROPIC_API_KEY ? ["api"] : [])];
  const proposers = names.map((name) => proposerNamed(name, settings.summaryModel, model));
  const sources = await sourcesOf([path], settings);
  if (sources.count > 1) throw new Error(`${path} holds several conversations; name one`);
  const read: Source = (await sources.read().next()).value;
  if (!("conversation" in read)) throw new Error(`${read.name}: ${"error" in read ? read.error : read.reason}`);

  const memory = usesWorker() ? { ...emptyMemory(), state: await openMemory().state() } : await fileStore.read();
  const runs = await Promise.all(proposers.map((proposer) => tryProposer(proposer, read.conversation, memory)));
  if (persist && !usesWorker()) await fileStore.log(...runs);
  if (options.json) printJson(runs);
  else console.log(comparisonView(runs));
  if (runs.every(({ error }) => error)) process.exitCode = 1;
}
