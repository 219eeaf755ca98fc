// What proposers did, in a terminal.
import wrapAnsi from "wrap-ansi";
import type { IngestResult } from "../memory/service/pipeline";
import type { Run } from "../memory/stores/store";
import { count, oneLine, printable } from "../text/text";
import { moment } from "./terminal/memory";
import { table } from "./terminal/table";
import { paragraph, terminalWidth } from "./terminal/terminal";

const proposerOf = ({ engine, model }: Run) => oneLine(engine === "local" ? engine : `${engine}:${model}`, 40);

export function ingestView(outcomes: (IngestResult | { applied: false; reason: string })[]): string {
  const [only] = outcomes;
  if (outcomes.length === 1 && only?.applied) {
    const effects = [
      only.basins_touched.length > 0 && `Touched: ${only.basins_touched.join(", ")}.`,
      only.new_basin && `New basin: ${only.new_basin}.`,
      only.emerging_patterns.length > 0 && `Emerging: ${only.emerging_patterns.join("; ")}.`,
    ];
    return paragraph(printable([`Ingested. ${oneLine(only.summary, 400)}`, ...effects].filter(Boolean).join("\n")));
  }
  const reasons = outcomes.flatMap((outcome) => (outcome.applied ? [] : outcome.reason));
  const skipped = [...new Set(reasons)].map((why) => `${reasons.filter((other) => other === why).length} ${why}`);
  const ingested = `Ingested ${count(outcomes.length - reasons.length, "conversation")}.`;
  return paragraph(printable(skipped.length > 0 ? `${ingested} Left out: ${skipped.join(", ")}.` : ingested));
}

export function runsView(runs: Run[]): string {
  if (runs.length === 0) return "No runs.";
  const rows = runs.map((run) => [
    moment(run.ts),
    oneLine(run.transcript, 10),
    proposerOf(run),
    run.error ? "failed" : run.applied ? "applied" : "compared",
    oneLine(run.error ?? run.summary ?? "", Math.max(30, terminalWidth() - 62)),
  ]);
  return table(["WHEN", "KEY", "PROPOSER", "RESULT", "SUMMARY"], rows);
}

/** A column for each proposer. */
export function comparisonView(runs: Run[]): string {
  const ids = new Set(runs.flatMap(({ update }) => update?.basin_updates?.map(({ id }) => id) ?? []));
  const changeTo = (id: string) => (run: Run) => {
    const change = run.update?.basin_updates?.find((other) => other.id === id);
    if (!change) return undefined;
    const { weight_delta: delta, new_keywords: added = [], remove_keywords: removed = [] } = change;
    const words = [...added.map((word) => `+${word}`), ...removed.map((word) => `−${word}`)];
    return `${delta < 0 ? "" : "+"}${delta.toFixed(2)}  ${words.join(", ")}`;
  };
  const aspects: [string, (run: Run) => string | undefined][] = [
    ["failed", ({ error }) => error],
    ["summary", ({ summary }) => summary],
    ["mood", ({ vibes }) => vibes?.join(", ")],
    ...[...ids].map((id): (typeof aspects)[number] => [oneLine(id, 24), changeTo(id)]),
    ["connections", ({ update }) => update?.new_connections?.map(({ from, to }) => `${from} ↔ ${to}`).join("; ")],
    ["emerging", ({ update }) => update?.emerging_patterns?.join("; ")],
    ["new basin", ({ update }) => update?.new_basin?.label],
    ["phase", ({ update }) => (update?.phase_shift ? "shifts" : undefined)],
    [
      "entropy",
      (run) => (run.error ? undefined : `${run.entropyBefore?.toFixed(3)} → ${run.entropyAfter?.toFixed(3)}`),
    ],
  ];
  const width = Math.max(18, Math.floor((terminalWidth() - 26) / runs.length) - 2);
  const rows = aspects
    .filter(([, cell]) => runs.some(cell))
    .map(([name, cell]) => [
      name,
      ...runs.map((run) => wrapAnsi(oneLine(cell(run) || "-", 1000), width, { hard: true })),
    ]);
  return table(["", ...runs.map(proposerOf)], rows);
}
