// Fits the directions in src/geometry/tones.json: a ridge regression from sentences' vectors to their tones.
// The sentences are the model-written frames of phrases.json, filled with random subjects so that the subject cancels out.
// Needs `npm run build`. Usage: node bench/prose/fit-tones.mjs
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomLcg } from "d3-random";
import { Matrix, solve } from "ml-matrix";
import { importSource, loadModel, ROOT } from "../support/source.mjs";

const SENTENCES = 16_000;
const RIDGE = 15;
/** The vocabulary opens with symbols and the commonest words, which are no subjects. */
const FIRST_SUBJECT = 2500;
/** What is said in one breath, such as a change and then its result. */
const PAIRS = [
  ["looking", "looking"],
  ["looking", "undoing"],
  ["editing", "editing"],
  ["editing", "failing"],
  ["editing", "succeeding"],
  ["editing", "creeping"],
  ["editing", "worsening"],
  ["routine", "failing"],
  ["routine", "succeeding"],
  ["undoing", "editing"],
  ["choosing", "looking"],
  ["comparing", "editing"],
  ["failing", "failing"],
  ["succeeding", "succeeding"],
];

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const { encodeVector, weightsPart } = importSource("embedding/vector", "embedding/parts");
const { slots, tones } = readJson(ROOT, "bench/prose/phrases.json");
const names = Object.keys(tones);
const words = Object.keys(readJson(weightsPart().folder, "tokenizer.json").model.vocab)
  .slice(FIRST_SUBJECT)
  .filter((word) => /^[a-z]{3,}$/.test(word) && !/(ed|ing|ly)$/.test(word));

const random = randomLcg(0.5);
const pick = (items) => items[Math.floor(random() * items.length)];
const subject = () => pick([pick(slots.s), pick(words), `the ${pick(words)} ${pick(words)}`]);
const phrase = (tone) =>
  pick(tones[tone]).replace(/\{(.)\}/g, (_, slot) => (slot === "s" ? subject() : pick(slots[slot])));

const embed = await loadModel();
const shapes = [...names.map((name) => [name]), ...PAIRS];
const [inputs, targets] = [[], []];
for (let i = 0; i < SENTENCES; i++) {
  const shape = shapes[i % shapes.length];
  const sentence = shape.map(phrase).join(pick(["; ", ". ", ", "])) + pick([".", ""]);
  // A check that comes with its result is news, and no longer routine.
  const said = shape.length > 1 ? shape.filter((name) => name !== "routine") : shape;
  inputs.push([...(await embed(sentence)), 1]);
  targets.push(names.map((name) => Number(said.includes(name))));
}

const x = new Matrix(inputs);
const penalty = Matrix.eye(x.columns).mul(RIDGE);
const weights = solve(x.transpose().mmul(x).add(penalty), x.transpose().mmul(new Matrix(targets)));
const short = (value) => Number(value.toFixed(3));
const fitted = names.map((name, i) => {
  const direction = weights.getColumn(i);
  const offset = short(direction.pop());
  return [
    name,
    { scale: short(Math.hypot(...direction)), offset, direction: encodeVector(Float32Array.from(direction)) },
  ];
});
writeFileSync(join(ROOT, "src/geometry/tones.json"), `${JSON.stringify(Object.fromEntries(fitted), null, 2)}\n`);
