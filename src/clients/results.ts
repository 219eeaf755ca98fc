// A result from an agent that we know nothing about, which may word it as any client does.
import { type Result, readResult } from "./claude-code/results";

const EXIT_CODE = /^\W?(?:(?:Process|Command) )?(?:exit(?:ed with)? code|finished with exit code):? (-?\d+)\W?$/im;

export function readAnyResult(text: string, flagged = false): Result {
  const code = (EXIT_CODE.exec(text.slice(0, 200)) ?? EXIT_CODE.exec(text.slice(-200)))?.[1];
  return readResult(text, flagged || (code !== undefined && code !== "0"));
}
