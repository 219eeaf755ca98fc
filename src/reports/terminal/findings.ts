import { printable } from "../../text/text";
import { colors } from "./colors";

const COLOURS = { ok: colors.green, warn: colors.yellow, fail: colors.red };

interface Row {
  name: string;
  status: keyof typeof COLOURS;
  detail: string;
  remedy?: string;
}

/** Not wrapped, so that the paths and commands in it can be copied. */
export function findingsView(rows: Row[]): string {
  const width = Math.max(...rows.map(({ name }) => name.length));
  return rows
    .flatMap(({ name, status, detail, remedy }) => [
      `${COLOURS[status](status.padEnd(5))} ${name.padEnd(width)}  ${printable(detail)}`,
      ...(remedy ? [`${" ".repeat(width + 8)}${colors.bold(printable(remedy))}`] : []),
    ])
    .join("\n");
}
