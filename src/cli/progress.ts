import { type Options, SingleBar } from "cli-progress";

/** A bar on stderr. By default it shows only on a terminal, and leaves nothing behind. */
export const progressBar = (what: string, { unit = "{percentage}%", ...options }: Options & { unit?: string } = {}) =>
  new SingleBar({
    format: `${what} {bar} ${unit}`,
    barsize: 20,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    clearOnComplete: true,
    // Otherwise it turns the terminal's wrapping off, and an interruption leaves it so.
    linewrap: true,
    ...options,
  });
