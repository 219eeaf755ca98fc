// The memory in a terminal.

import { MAX_CONSOLIDATIONS } from "../../memory/rules/keywords";
import { type BasinReport, heaviestFirst, type MemoryReport } from "../../memory/rules/measures";
import type { Snapshot } from "../../memory/stores/store";
import { count, oneLine, printable } from "../../text/text";
import { day } from "../wording";
import { colors } from "./colors";
import { table } from "./table";
import { paragraph } from "./terminal";

const BAR_WIDTH = 20;
const LEVELS = "▁▂▃▄▅▆▇█";
const ARROWS = { rising: colors.green("↑"), steady: colors.dim("→"), falling: colors.yellow("↓") };
const EMPTY = "The memory is empty. It fills as sessions end; `attractor memory ingest --all` reads your past ones.";

const percent = (weight: number) => `${Math.round(weight * 100)}%`.padStart(4);
const detail = (text: string) => colors.dim(paragraph(printable(text), "    "));

export function memoryView(report: MemoryReport): string {
  const { basins, connections, patterns, meta, atFloor, atCeiling } = report;
  if (basins.length === 0 && patterns.length === 0) return paragraph(EMPTY);
  const heading = [
    `${count(basins.length, "basin")} from ${count(meta.totalConversations, "conversation")}`,
    `phase ${report.phase}, ${meta.recentTrajectory}`,
    `entropy ${report.entropy.toFixed(2)}, spread ${report.spread.toFixed(2)}`,
    atFloor + atCeiling > 0 && `${atFloor} at the floor, ${atCeiling} at the ceiling`,
  ];
  const links = connections.map(({ from, to, reason }) => `${from} ↔ ${to}${reason && `: ${reason}`}`);
  const emerging = patterns.map(({ text, count: times }) => `${text} (${count(times, "time")})`);
  const list = (title: string, items: string[]) => (items.length > 0 ? [[title, ...items.map(detail)].join("\n")] : []);
  return [
    paragraph(heading.filter(Boolean).join("; ")),
    ...heaviestFirst(basins).map(basinView),
    ...list("Connections", links),
    ...list("Emerging", emerging),
  ].join("\n\n");
}

function basinView(basin: BasinReport): string {
  const { id, label, description, weight, keywords, conversationCount, active } = basin;
  const filled = Math.round(weight * BAR_WIDTH);
  const bar = (active ? colors.cyan : colors.dim)("█".repeat(filled)) + colors.dim("░".repeat(BAR_WIDTH - filled));
  const trend = basin.trajectory.map((point) => LEVELS[Math.min(7, Math.floor(point * 8))]).join("");
  const facts = [
    `id ${id}`,
    conversationCount > 0 &&
      `${count(conversationCount, "conversation")} (${percent(basin.share).trim()} of all), last ${day(Date.parse(basin.lastActive))}`,
    basin.consolidationCount >= MAX_CONSOLIDATIONS && "its first five keywords are final",
  ];
  return [
    `${colors.bold(oneLine(label, 100))}${active ? "" : colors.dim(" (dormant)")}`,
    `    ${bar} ${percent(weight)} ${ARROWS[basin.direction]} ${trend}`,
    description && paragraph(printable(description), "    "),
    keywords.length > 0 && detail(`keywords: ${keywords.join(", ")}`),
    detail(facts.filter(Boolean).join("; ")),
  ]
    .filter(Boolean)
    .join("\n");
}

/** A row for each basin and a column for each snapshot, and then who made each. */
export function historyView(snapshots: Snapshot[]): string {
  if (snapshots.length === 0) return paragraph(EMPTY);
  const ids = new Set(snapshots.flatMap(({ basins }) => basins.map(({ id }) => id)));
  const weights = [...ids].map((id) => [
    oneLine(id, 36),
    ...snapshots.map(({ basins }) =>
      basins.flatMap((basin) => (basin.id === id ? percent(basin.weight) : [])).join(""),
    ),
  ]);
  const makers = snapshots.map(({ timestamp, engine, model }, i) => [
    i + 1,
    moment(timestamp),
    oneLine(engine, 20),
    oneLine(model ?? "", 40),
  ]);
  const numbers = snapshots.map((_, i) => String(i + 1).padStart(4));
  return `${table(["BASIN", ...numbers], weights)}\n\n${table(["#", "WHEN", "ENGINE", "MODEL"], makers)}`;
}

export const moment = (time: string): string => new Date(time).toLocaleString("sv").slice(0, 16);
