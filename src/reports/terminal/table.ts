import Table from "cli-table3";
import wrapAnsi from "wrap-ansi";
import { colors } from "./colors";
import { knownWidth } from "./terminal";

const BORDERS =
  "top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid";

/** Aligned columns with no rules. */
export function table(head: string[], rows: (string | number)[][]): string {
  const chars = { ...Object.fromEntries(BORDERS.split(" ").map((name) => [name, ""])), middle: "  " };
  const grid = new Table({ chars, style: { head: [], border: [], "padding-left": 0, "padding-right": 0 } });
  if (head.length > 0) grid.push(head.map((title) => colors.dim(title)));
  for (const row of rows) grid.push(row);
  return grid.toString().replace(/ +$/gm, "");
}

/** For a table whose columns matter less to the right: rows are cut at the terminal's edge, and stay whole in a pipe. */
export function fittedTable(head: string[], rows: (string | number)[][]): string {
  const width = knownWidth();
  const firstLine = (row: string, columns: number) =>
    wrapAnsi(row, columns, { hard: true, wordWrap: false, trim: false }).split("\n")[0];
  const fit = (row: string) => (!width || firstLine(row, width) === row ? row : `${firstLine(row, width - 1)}…`);
  return table(head, rows).split("\n").map(fit).join("\n");
}

/** The client's ids by their first eight characters, which `--session` accepts. Other names stay whole. */
export const sessionLabel = (id: string): string => id.replace(/^([0-9a-f]{8})(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/, "$1");
