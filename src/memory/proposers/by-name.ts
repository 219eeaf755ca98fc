import { loadModel } from "../../embedding/model";
import type { Embed } from "../../embedding/vector";
import { oneLine } from "../../text/text";
import { PROPOSER, PROPOSER_FORMS } from "../settings";
import { apiEngine, cliEngine } from "./engines/lazy";
import { localProposer } from "./local/proposer";
import { modelProposer } from "./model-proposer";
import type { Proposer } from "./proposer";

export function proposerNamed(name: string, summaryModel?: string, model: () => Promise<Embed> = loadModel): Proposer {
  if (!PROPOSER.test(name)) throw new Error(`a proposer is ${PROPOSER_FORMS}, not "${oneLine(name, 60)}"`);
  if (name === "local") return localProposer(model);
  const engine = name.startsWith("api") ? apiEngine() : cliEngine();
  return modelProposer(engine, name.slice("api:".length) || undefined, summaryModel);
}
