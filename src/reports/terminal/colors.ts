import picocolors from "picocolors";

const { FORCE_COLOR, NO_COLOR, TERM } = process.env;

/** Left to itself, picocolors also colours a pipe, on Windows and wherever CI is set. */
export const colors = picocolors.createColors(
  !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== "0" : process.stdout.isTTY === true && TERM !== "dumb"),
);
