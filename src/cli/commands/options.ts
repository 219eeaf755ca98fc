import { InvalidArgumentError, Option } from "commander";

export const jsonOption = () => new Option("--json", "print JSON");

export const sessionOption = () =>
  new Option("--session <id>", "the session; by default the current one, or this project's latest");

export function wholeNumber(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value)) throw new InvalidArgumentError("It must be a whole number from 1.");
  return Number(value);
}
