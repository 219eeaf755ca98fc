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
export const findingsView = (rows: Row[]): string =>
  rows
    .flatMap(({ name, status, detail, remedy }) => [
      `${COLOURS[status](status.padEnd(5))} ${name.padEnd(9)} ${printable(detail)}`,
      ...(remedy ? [`${" ".repeat(16)}${colors.bold(printable(remedy))}`] : []),
    ])
    .join("\n");
