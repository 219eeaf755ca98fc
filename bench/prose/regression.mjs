// Multinomial logistic regression with a ridge penalty, by stochastic gradient descent. A row may allow several classes,
// which the libraries do not provide for: the likelihood is then that of any of them.
import { randomLcg } from "d3-random";
import { Matrix } from "ml-matrix";

const PASSES = 30;
const RATE = 0.02;
/** A few of the embedding's coordinates hardly vary, and would get huge weights. */
const LEAST_DEVIATION = 0.02;

/**
 * Rows are `{ inputs, allowed, weight }`, where `allowed` has a boolean for each class. `penalties` has one number for
 * each input, once standardised. Gives each class's `{ offset, weights }`, for inputs as they are.
 */
export function fitSoftmax(rows, penalties) {
  const table = new Matrix(rows.map(({ inputs }) => inputs));
  const means = table.mean("column");
  // Dividing by the root of the penalty lets one rate of decay serve every input.
  const scales = table
    .standardDeviation("column")
    .map((deviation, j) => Math.max(deviation, LEAST_DEVIATION) * Math.sqrt(penalties[j]));
  const scaled = rows.map(({ inputs }) => Float64Array.from(inputs, (value, j) => (value - means[j]) / scales[j]));
  const classes = rows[0].allowed.map(() => ({ offset: 0, weights: new Float64Array(means.length) }));
  const random = randomLcg(0.5);
  const steps = PASSES * rows.length;
  for (let step = 0; step < steps; step++) {
    const at = Math.floor(random() * rows.length);
    descend(classes, scaled[at], rows[at], RATE * (1 - step / steps), 1 / rows.length);
  }
  return classes.map(({ offset, weights }) => {
    const raw = Array.from(weights, (weight, j) => weight / scales[j]);
    return { offset: raw.reduce((total, weight, j) => total - weight * means[j], offset), weights: raw };
  });
}

function descend(classes, inputs, { allowed, weight }, rate, decay) {
  const odds = classes.map(({ offset, weights }) => {
    let score = offset;
    for (let j = 0; j < inputs.length; j++) score += weights[j] * inputs[j];
    return Math.exp(score);
  });
  const all = odds.reduce((total, own) => total + own);
  const right = odds.reduce((total, own, k) => total + (allowed[k] ? own : 0), 0);
  for (const [k, own] of classes.entries()) {
    const error = weight * (odds[k] / all - (allowed[k] ? odds[k] / right : 0));
    const { weights } = own;
    own.offset -= rate * error;
    for (let j = 0; j < inputs.length; j++) weights[j] -= rate * (error * inputs[j] + decay * weights[j]);
  }
}
