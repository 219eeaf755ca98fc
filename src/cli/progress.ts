import { SingleBar } from "cli-progress";

/** A bar on stderr that shows only on a terminal, and leaves nothing behind. */
export const progressBar = (what: string) =>
  new SingleBar({
    format: `${what} {bar} {percentage}%`,
    barsize: 20,
    barCompleteChar: "█",
    barIncompleteChar: "░",
    clearOnComplete: true,
    // Otherwise it turns the terminal's wrapping off, and an interruption leaves it so.
    linewrap: true,
  });
