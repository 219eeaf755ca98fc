// A language model as the proposer: a cheap one summarises, and a strong one proposes the update.

import { parseKeywords, parseSummary, parseUpdate } from "../rules/parse";
import type { Engine } from "./engines/engine";
import { buildConsolidationPrompt, buildSummaryPrompt, buildUpdatePrompt, type Prompt } from "./prompts";
import type { Proposer } from "./proposer";

const SUMMARY_MODEL = "claude-haiku-4-5";
const UPDATE_MODEL = "claude-opus-5";
/** The answer takes a few hundred. The rest is room to think, which some models do unasked and cannot be told not to. */
const MAX_TOKENS = 16_000;

export function modelProposer(engine: Engine, model = UPDATE_MODEL, summaryModel = SUMMARY_MODEL): Proposer {
  const ask = ({ system, user }: Prompt, chosen = model) => engine.call(system, user, chosen, MAX_TOKENS);
  return {
    engine: engine.name,
    model,
    async propose({ messages, project, vibes: given }, { state }) {
      const { summary, vibes } = given
        ? { summary: messages[0]?.content ?? "", vibes: given }
        : parseSummary(await ask(buildSummaryPrompt(messages, project), summaryModel));
      const update = parseUpdate(await ask(buildUpdatePrompt(state, summary, vibes)));
      return { summary, vibes, decide: () => ({ update }) };
    },
    consolidate: async (basin) => parseKeywords(await ask(buildConsolidationPrompt(basin))),
  };
}
