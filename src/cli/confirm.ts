import { createInterface } from "node:readline/promises";

/** Asks a yes-or-no question on the terminal. Anything but a yes, Ctrl-C and Ctrl-D included, is a no. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<undefined>((resolve) => terminal.once("close", () => resolve(undefined)));
  const answer = await Promise.race([terminal.question(`${question} [y/N] `).catch(() => undefined), closed]);
  terminal.close();
  // Ctrl-C and Ctrl-D leave the cursor after the question.
  if (answer === undefined) console.error();
  return /^y(es)?$/i.test(answer?.trim() ?? "");
}
