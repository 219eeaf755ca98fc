import { readFileSync } from "node:fs";
import { createInterface } from "node:readline/promises";
import { jsonIn, textIn } from "../../memory/ingest/sources";
import { reportOf } from "../../memory/rules/measures";
import { seedSchema, seedsSchema, validate } from "../../memory/service/input";
import { openForChange } from "../../memory/service/open";
import { remoteService } from "../../memory/service/remote";
import { fileStore } from "../../memory/stores/file-store";
import { usesWorker } from "../../memory/stores/location";
import { isBlank } from "../../memory/stores/store";
import { forgetTraps } from "../../memory/traps";
import { count, messageOf, printable } from "../../text/text";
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
  tell(json, await (await openForChange()).remove(id), `Removed ${id}.`);
}

export async function push({ json, force }: Options): Promise<void> {
  if (!usesWorker()) throw new Error("there is no Worker to push to: set ATTRACTOR_API_URL and ATTRACTOR_TOKEN");
  const memory = await fileStore.read();
  if (isBlank(memory.state)) throw new Error("this machine has no memory to push");
  const state = await remoteService().replace(memory, force);
  const contents = `${count(state.basins.length, "basin")} from ${count(state.conversationCount, "conversation")}`;
  tell(json, reportOf(state), `The Worker now has ${contents}.`);
}

/** It reads no settings, so that nothing can stand in its way. */
export async function forget({ json, traps, yes }: Options & { traps?: boolean; yes?: boolean }): Promise<void> {
  const what = traps ? "all traps" : `the memory${usesWorker() ? ", here and at the Worker," : ""} and all traps`;
  if (!yes && process.stdin.isTTY) {
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    const answer = await terminal.question(`Delete ${what}? [y/N] `).finally(() => terminal.close());
    if (!/^y(es)?$/i.test(answer.trim())) throw new Error("nothing was deleted");
  }
  forgetTraps();
  if (!traps) await fileStore.erase(Date.now());
  try {
    if (!traps && usesWorker()) await remoteService().forget();
  } catch (error) {
    throw new Error(`deleted on this machine only: ${messageOf(error)}`);
  }
  tell(json, { forgotten: traps ? ["traps"] : ["memory", "traps"] }, `Deleted ${what}.`);
}
