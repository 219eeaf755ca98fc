import { workingProject } from "../../clients/surroundings";
import { trapsIn } from "../../memory/context/traps";
import { trapLine } from "../../memory/lessons/wording";
import { readLessons } from "../../memory/stores/lessons-file";
import { habitsView, markdownList, trapsView } from "../../reports/terminal/lessons";
import { inert, messageOf, printable } from "../../text/text";
import { printJson } from "../output";

interface Options {
  json?: boolean;
  markdown?: boolean;
}

export function habits({ json, markdown }: Options): void {
  const { habits } = readLessons();
  if (json) printJson(habits);
  else if (markdown)
    process.stdout.write(markdownList(habits.flatMap(({ text, task }) => (task ? [] : inert(text, 140)))));
  else console.log(habitsView(habits));
}

export function traps({ json, markdown, all }: Options & { all?: boolean }): void {
  const warn = (error: unknown) => console.error(`attractor: ${printable(messageOf(error))}`);
  const found = trapsIn(all ? undefined : workingProject(), warn);
  if (json) printJson(found.map(({ errors: _, ...trap }) => trap));
  else if (markdown) process.stdout.write(markdownList(found.map(trapLine)));
  else console.log(trapsView(found));
}
