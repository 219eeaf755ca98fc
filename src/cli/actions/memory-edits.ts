import { readFileSync } from "node:fs";
import { listOwnFiles, removeOwnFiles } from "../../files/own-files";
import { forgetMistakes, isLesson, removeLesson } from "../../memory/ingest/learn";
import { jsonIn, textIn } from "../../memory/ingest/sources";
import { reportOf } from "../../memory/rules/measures";
import { seedSchema, seedsSchema, validate } from "../../memory/service/input";
import { openForChange } from "../../memory/service/open";
import { remoteService } from "../../memory/service/remote";
import { fileStore } from "../../memory/stores/file-store";
import { memoryDir, oldTrapsDir, usesWorker } from "../../memory/stores/location";
import { isBlank } from "../../memory/stores/store";
import { tolerantSettings } from "../../settings/settings";
import { count, messageOf, printable } from "../../text/text";
import { confirm } from "../confirm";
import { printJson } from "../output";

interface Options {
  json?: boolean;
  force?: boolean;
}

const tell = (json: boolean | undefined, result: object, text: string) =>
  json ? printJson(result) : console.log(printable(text));

function readSeeds(file: string) {
  try {
    const json = jsonIn(textIn(readFileSync(file === "-" ? 0 : file))) as { basins?: unknown } | null;
    return validate(seedsSchema, json?.basins ?? json, "the list of basins");
  } catch (error) {
    throw new Error(`${file}: ${messageOf(error)}`);
  }
}

export async function seed(file: string, { json, force }: Options): Promise<void> {
  const basins = readSeeds(file);
  const state = await (await openForChange()).seed(basins, force);
  tell(json, reportOf(state), `Seeded ${count(state.basins.length, "basin")}.`);
}

export async function add(label: string, description = "", { json, keywords }: Options & { keywords?: string[] }) {
  const basin = validate(seedSchema, { label, description, keywords }, "the basin");
  const added = await (await openForChange()).add(basin);
  tell(json, added, `Added ${added.basin_id}.`);
}

export async function remove(id: string, { json }: Options): Promise<void> {
  const memory = await openForChange();
  if (isLesson(id)) {
    await removeLesson(id);
    return tell(json, { removed: id }, `Removed ${id}. It will not be learnt again.`);
  }
  const [, kind] = /^(habit|trap)-/.exec(id) ?? [];
  if (kind && !(await memory.state()).basins.some((basin) => basin.id === id))
    throw new Error(`there is no ${kind} with the id "${id}"; \`attractor memory ${kind}s\` lists them`);
  tell(json, await memory.remove(id), `Removed ${id}.`);
}

export async function push({ json, force }: Options): Promise<void> {
  if (!usesWorker()) throw new Error("there is no Worker to push to: set ATTRACTOR_API_URL and ATTRACTOR_TOKEN");
  const memory = await fileStore.read();
  if (isBlank(memory.state)) throw new Error("this machine has no memory to push");
  const state = await remoteService().replace(memory, force);
  const contents = `${count(state.basins.length, "basin")} from ${count(state.conversationCount, "conversation")}`;
  tell(json, reportOf(state), `The Worker now has ${contents}.`);
}

export async function forget({ json, traps, yes }: Options & { traps?: boolean; yes?: boolean }): Promise<void> {
  const { unreadable } = tolerantSettings();
  if (unreadable) throw new Error(`nothing is deleted until the settings are corrected: ${unreadable}`);
  const what = traps
    ? "all traps"
    : `the memory${usesWorker() ? ", here and at the Worker," : ""} with all habits, traps and checks`;
  if (!yes && !process.stdin.isTTY)
    throw new Error("nothing was deleted: there is no terminal to ask on, so add --yes to forget");
  if (!yes && !(await confirm(`Delete ${what}?`))) throw new Error("nothing was deleted");
  const left = removeOwnFiles(oldTrapsDir());
  if (traps) await forgetMistakes(Date.now());
  else {
    await fileStore.erase(Date.now());
    left.push(...listOwnFiles(memoryDir()).others);
  }
  try {
    if (!traps && usesWorker()) await remoteService().forget();
  } catch (error) {
    throw new Error(`deleted on this machine only: ${messageOf(error)}`);
  }
  const notOurs =
    left.length > 0 ? ` Left ${count(left.length, "file")} that AttractorFlow did not write, such as ${left[0]}.` : "";
  tell(json, { forgotten: traps ? ["traps"] : ["memory", "traps"], left }, `Deleted ${what}.${notOurs}`);
}
