// The model's vocabulary, as a dictionary of everyday English.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { weightsPart } from "./parts";

/** Its whole words, in lower case. Needs the model to be installed. */
export function readVocabulary(): Set<string> {
  const tokenizer = JSON.parse(readFileSync(join(weightsPart().folder, "tokenizer.json"), "utf8"));
  return new Set(Object.keys(tokenizer.model.vocab).filter((piece) => /^[a-z]+$/.test(piece)));
}
