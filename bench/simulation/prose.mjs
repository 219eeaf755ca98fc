// Synthetic runs of states in prose, written from each regime's definition. `pick` and `between` are seeded.
const ELSEWHERE = [
  "Comparing fonts for a new company logo.",
  "Reading about the history of the Unix shell.",
  "Drafting a blog post on remote work.",
  "Trying out a terminal colour theme.",
  "Benchmarking a ray tracer on the GPU.",
  "Sorting holiday photographs into albums.",
  "Learning how chess engines prune their moves.",
  "Sketching a mobile game about gardening.",
];
const ASIDES = [
  "Checked the git status.",
  "Waiting for a command to finish.",
  "Updated my to-do list.",
  "Opened the README.",
];
const FILLERS = ["Hmm.", "Let me think about this.", "OK, noting that for later.", "That took a while."];

const times = (n, make) => Array.from({ length: n }, (_, i) => make(i));

const SCRIPTS = {
  // From the whole problem down to one part of it, in ever smaller moves.
  CONVERGING: ({ symptom, parts, sides }, _, { pick }) => {
    const [part, side] = [pick(parts), pick(sides)];
    return [
      "Listed the folders to see how the project is laid out.",
      `Reproduced the report: ${symptom}.`,
      `The logs point at the code for ${part}.`,
      `Decided on ${side}.`,
      `Implemented ${side} for ${part}.`,
      `Added a test of ${side} for ${part}.`,
      `The tests of ${part} pass with ${side}.`,
    ];
  },
  EXPLORING: ({ name, parts }, length, { pick, shuffled }) =>
    shuffled(parts)
      .slice(0, length)
      .map((part) =>
        pick([
          `Reading how the ${name} module deals with ${part}.`,
          `Found an old design note on ${part}.`,
          `Could ${part} matter to the ${name}? Checking.`,
          `Traced a request through the code for ${part}.`,
        ]),
      ),
  CYCLING: ({ name, symptom }, length) => {
    const round = [
      `Edited the ${name} module.`,
      "Rebuilt the container and deployed it to staging.",
      `Checked whether ${symptom}.`,
    ];
    return times(length + 2, (i) => round[i % round.length]);
  },
  STUCK: ({ symptom }, length, { pick }) =>
    times(length, () =>
      pick([`Still, ${symptom}.`, `Tried again, but ${symptom}.`, `No change: ${symptom}.`, `Once more ${symptom}.`]),
    ),
  OSCILLATING: ({ sides }, length, { pick }) =>
    times(length, (i) => `${pick(["Switching to", "Going back to", "Better to use"])} ${sides[i % 2]}.`),
  // Real moves, then smaller ones, then tweaks to a number.
  PLATEAU: ({ name, symptom, sides }, length, { pick, between }) => {
    const side = pick(sides);
    const score = between(60, 90);
    return [
      `Reproduced the report: ${symptom}.`,
      `Rewrote the ${name} around ${side}.`,
      `Tuning the ${name}, with ${side}, to pass more cases.`,
      ...times(
        length - 4,
        (i) => `Tuned the ${name} threshold to ${10 + i}; ${score}.${between(0, 4)}% of cases pass.`,
      ),
    ];
  },
  DIVERGING: ({ name, symptom }, length, { shuffled }) => [
    `Reproduced the report: ${symptom}.`,
    `Reading the ${name} module.`,
    ...shuffled(ELSEWHERE).slice(0, length - 2),
  ],
};

/** Noise slips in other states, and adds words that say nothing. */
export function proseRun(regime, topic, random) {
  const { pick, between, noisy } = random;
  return SCRIPTS[regime](topic, between(7, 10), random).flatMap((state) => {
    const worded = noisy() ? `${pick(FILLERS)} ${state}` : state;
    return noisy() ? [pick(ASIDES), worded] : [worded];
  });
}
