// The working parts of index.ts.
import { loadSettings } from "../settings/settings";
import { type ContextOptions, contextOf, currentState } from "./context/context";
import type { ChatMessage, IngestOptions } from "./library-input";
import { modelProposer } from "./proposers/model-proposer";
import { reportOf } from "./rules/measures";
import { messagesSchema, validate } from "./service/input";
import { openForChange, openMemory } from "./service/open";
import { fileStore } from "./stores/file-store";
import type { MemoryStore } from "./stores/store";
import { volatileStore } from "./stores/volatile-store";

/** Without persistence, changes go to a copy of the memory that lasts as long as the process. */
let copy: Promise<MemoryStore> | undefined;

const state = async () => (copy && !loadSettings().persist ? (await (await copy).read()).state : currentState());

export const context = async (options?: ContextOptions) => (await contextOf(await state(), options)).text;

export const readMemory = async () => reportOf(await state());

export async function ingest(conversation: string | readonly ChatMessage[], options: IngestOptions = {}) {
  const { project, engine, model, summaryModel } = options;
  const given = typeof conversation === "string" ? [{ role: "user", content: conversation }] : conversation;
  const messages = validate(messagesSchema, given, "the conversation");
  const proposer = engine && modelProposer(engine, model, summaryModel);
  if (loadSettings().persist) return (await openForChange({ proposer })).ingest({ messages, project });
  copy ??= fileStore.read().then(volatileStore);
  return openMemory({ proposer, store: await copy }).ingest({ messages, project });
}
