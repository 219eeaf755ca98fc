import Table from "cli-table3";
import colors from "picocolors";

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
