import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BertModel, BertTokenizer, env, LogLevel, mean_pooling } from "@huggingface/transformers";
import type { Embed } from "./vector";

/** The model reads 512 tokens, but the tokeniser would work through all of a text before dropping the rest. */
const MAX_CHARACTERS = 4096;

export async function openMiniLm(folder: string): Promise<Embed> {
  Object.assign(env, { allowRemoteModels: false, useFSCache: false, logLevel: LogLevel.NONE });
  const json = (name: string) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const tokenizer = new BertTokenizer(json("tokenizer.json"), json("tokenizer_config.json"));
  const model = await BertModel.from_pretrained(folder, {
    dtype: "q8",
    // Transformers knows no device by name on a runtime that it was handed.
    device: "auto",
    session_options: { executionProviders: ["cpu"], intraOpNumThreads: 1, interOpNumThreads: 1 },
  });
  // One text at a time: with quantised weights, a text's vector would depend on the rest of its batch.
  return async (text) => {
    const inputs = tokenizer(text.slice(0, MAX_CHARACTERS), { truncation: true });
    const { last_hidden_state } = await model(inputs);
    return mean_pooling(last_hidden_state, inputs.attention_mask).normalize(2, -1).data as Float32Array;
  };
}
