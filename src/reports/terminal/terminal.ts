// What every terminal view shares.

import wrapAnsi from "wrap-ansi";
import type { Regime } from "../../detection/regime";
import { colors } from "./colors";

const COLOURS: Record<Regime, (text: string) => string> = {
  UNKNOWN: colors.dim,
  CONVERGING: colors.green,
  EXPLORING: colors.blue,
  CYCLING: colors.cyan,
  STUCK: colors.red,
  OSCILLATING: colors.magenta,
  PLATEAU: colors.yellow,
  DIVERGING: colors.redBright,
};

export const inRegimeColour = (regime: Regime, text: string = regime): string => COLOURS[regime](text);

/** 0 in a pipe. */
export const knownWidth = (): number => process.stdout.columns || Number(process.env.COLUMNS) || 0;

export const terminalWidth = (): number => Math.min(knownWidth() || 100, 120);

/** Wraps to the terminal, with each line after `indent`. */
export const paragraph = (text: string, indent = ""): string =>
  wrapAnsi(text, Math.max(20, terminalWidth() - indent.length), { hard: true }).replace(/^/gm, indent);
