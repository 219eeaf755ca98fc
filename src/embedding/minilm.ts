import { readFileSync } from "node:fs";
import { join } from "node:path";
import { BertModel, BertTokenizer, mean_pooling, PretrainedConfig } from "@huggingface/transformers";
import type { Embed } from "./vector";

/** The model reads 512 tokens, but the tokeniser would work through all of a text before dropping the rest. */
const MAX_CHARACTERS = 4096;

type Runtime = typeof import("onnxruntime-common");

export async function openMiniLm(runtime: Runtime, folder: string): Promise<Embed> {
  // Not `from_pretrained`: it can reach the network, and loads Node's HTTP client even to read a local file.
  const json = (name: string) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  const tokenizer = new BertTokenizer(json("tokenizer.json"), json("tokenizer_config.json"));
  runtime.env.logLevel = "fatal";
  const session = await runtime.InferenceSession.create(join(folder, "onnx/model_quantized.onnx"), {
    executionProviders: ["cpu"],
    // A second thread saves no time on a short text, and takes CPU from the agent's own work.
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    logSeverityLevel: 4,
  });
  const model = new BertModel(new PretrainedConfig(json("config.json")), { model: session }, {});
  // One text at a time: with quantised weights, a text's vector would depend on the rest of its batch.
  return async (text) => {
    const inputs = tokenizer(text.slice(0, MAX_CHARACTERS), { truncation: true });
    const { last_hidden_state } = await model(inputs);
    return mean_pooling(last_hidden_state, inputs.attention_mask).normalize(2, -1).data as Float32Array;
  };
}
