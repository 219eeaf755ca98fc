// What a perturbation can ask for. Each list has a gentle, a moderate and a strong part.
import type { Regime } from "../detection/regime";

/** Phrases for the evidence, ready for a prompt. Each has a general wording for when the run does not supply it. */
export interface Facts {
  call: string;
  failure: string;
  file: string;
  goal: string;
  /** Whether the agent can call our subagents. */
  hasHelpers: boolean;
  /** How to go back. */
  retreat: string;
}

export const STRENGTHS = ["gentle", "moderate", "strong"] as const;
export type Strength = (typeof STRENGTHS)[number];

type Perturbation = (facts: Facts) => string;

const ideas = (f: Facts) => (f.hasHelpers ? "Ask attractorflow:explorer-agent for" : "Write down");

/** At least two for each strength, so that one need never follow itself. */
export const BY_REGIME: Record<Regime, Record<Strength, Perturbation[]>> = {
  STUCK: {
    gentle: [
      (f) =>
        `Write down what you are assuming about ${f.failure}, and check the assumption that you have not yet seen confirmed.`,
      (f) =>
        `Before the next attempt, predict what ${f.call} will show. If it is the same as last time, choose another attempt.`,
    ],
    moderate: [
      (f) =>
        `Name two explanations of ${f.failure}, one of them outside ${f.file}, and run one check whose result would rule one of them out.`,
      (f) => `Write the smallest example that still shows ${f.failure}, and change nothing else until you have it.`,
    ],
    strong: [
      (f) =>
        `Give up this approach. ${ideas(f)} three other ways to ${f.goal}, each of which looks for the cause of ${f.failure} somewhere else.`,
      (f) =>
        `${f.retreat} Then reach ${f.goal} by a route that leaves ${f.file} alone, or tell the user what blocks it.`,
    ],
  },
  OSCILLATING: {
    gentle: [
      (f) => `State, side by side, what each of the two versions gets right, before touching ${f.file} again.`,
      (f) => `Write down why you last went back, and check whether that reason still holds for ${f.goal}.`,
    ],
    moderate: [
      (f) =>
        `Keep the present version, with no going back, and meet the other requirement somewhere outside ${f.file}.`,
      () =>
        "Write one check that demands both requirements at once, and accept no change that satisfies only half of it.",
    ],
    strong: [
      (f) =>
        `Drop both versions. Find the design in which the two needs no longer share ${f.file}, such as a parameter or two separate paths.`,
      (f) =>
        `Treat the two requirements as contradictory. Stop, show the user both, and ask which of them ${f.goal} needs.`,
    ],
  },
  PLATEAU: {
    gentle: [
      (f) => `Change exactly one thing before ${f.call} is repeated, and say beforehand how much it should gain.`,
      (f) =>
        `Take the smallest part of what still separates you from ${f.goal}, and work out by hand what it should give.`,
    ],
    moderate: [
      () => "Measure what makes up the rest of the gap, and work only on its largest part.",
      (f) => `The next change may not be of the same kind as the last three, and may not be in ${f.file}.`,
    ],
    strong: [
      (f) =>
        `Assume that this approach has reached its limit. Keep its best result, and try a different method for ${f.goal}.`,
      (f) =>
        `Stop refining. Report what has been reached, what ${f.goal} still lacks, and what closing that gap would cost.`,
    ],
  },
  DIVERGING: {
    gentle: [
      (f) => `Read ${f.goal} again, and list which of your latest changes serve it. Make no new ones until you have.`,
      (f) =>
        `Review everything changed so far, starting with ${f.file}, and find the first change that made things worse.`,
    ],
    moderate: [
      (f) =>
        `Take back your latest changes one at a time, checking after each, until ${f.failure} is no worse than at the start.`,
      (f) => `Touch nothing that you have not touched already, and take back whatever ${f.goal} does not need.`,
    ],
    strong: [
      (f) => `${f.retreat} Then go towards ${f.goal} one change at a time, with a check after each.`,
      (f) => `Write down what this attempt taught you, and abandon it. ${f.retreat} Plan afresh before any edit.`,
    ],
  },
  CYCLING: {
    gentle: [
      (f) => `Before the next round, name the result of ${f.call} that will differ this time, and why.`,
      () => "Compare the last two rounds, and write down what the second one added.",
    ],
    moderate: [
      (f) => `Leave ${f.call} out of the next round, and look at one input that the round has never changed.`,
      (f) =>
        `Allow one more round. If it brings ${f.goal} no nearer, the step after it must be one that you have not taken before.`,
    ],
    strong: [
      (f) =>
        `Leave the round: repeat none of its steps, and work backwards from ${f.goal} to the first thing that is missing.`,
      (f) => `${ideas(f)} a way to ${f.goal} that uses none of the steps of this round.`,
    ],
  },
  EXPLORING: {
    gentle: [
      (f) => `Sum up what you have learnt about ${f.goal}, and name the one question that is still open.`,
      (f) => `Before following up ${f.call}, say which decision its answer would change.`,
    ],
    moderate: [
      () => "Rank the approaches that you have seen, and drop all but two.",
      (f) => `Allow three more steps of looking, and then make a first change towards ${f.goal}.`,
    ],
    strong: [
      (f) =>
        `Commit now: ${f.hasHelpers ? "have attractorflow:convergence-agent take" : "take"} the best approach so far all the way to ${f.goal}.`,
      (f) => `Stop looking, and build the simplest version of ${f.goal} that can be run from end to end.`,
    ],
  },
  CONVERGING: {
    gentle: [
      (f) => `List what ${f.goal} still needs, and do only that.`,
      (f) => `Try one edge case that ${f.call} does not cover.`,
    ],
    moderate: [
      (f) => `Take a checkpoint, and then try to break ${f.file} with an input that you did not design it for.`,
      (f) => `Check the result against each part of ${f.goal}, as somebody who has not seen the work would.`,
    ],
    strong: [
      (f) =>
        `Take a checkpoint, and then sketch a wholly different way to ${f.goal}. Switch only if it is clearly simpler.`,
      (f) =>
        `Suppose that this is settling on the wrong answer to ${f.goal}. Name the evidence that would show it, and look for that.`,
    ],
  },
  UNKNOWN: {
    gentle: [
      (f) => `Put ${f.goal} in one sentence of your own.`,
      (f) => `Name the first thing that you need to know for ${f.goal}.`,
    ],
    moderate: [
      (f) => `Decide which check will show that ${f.goal} has been reached, and run it now.`,
      (f) => `Name two ways to ${f.goal} before starting on either.`,
    ],
    strong: [
      (f) => `Start with the part of ${f.goal} that is most likely to fail.`,
      (f) => `Set aside your first idea for ${f.goal}, and begin with the second.`,
    ],
  },
};

/** For kinds of evidence that call for something more particular than their regime does. These are tried first. */
export const BY_KIND: Record<string, Partial<Record<Strength, Perturbation>>> = {
  "nothing-new": {
    gentle: (f) => `Write down the one fact that you hoped ${f.call} would give, and where else it could be.`,
    moderate: () =>
      "Read, search and run nothing that you have before. Make the smallest edit that tests your best guess.",
  },
  "weakened-tests": {
    gentle: () => "For each test that was skipped, removed or loosened, write down what it protected.",
    moderate: (f) => `Put the tests in ${f.file} back as they were, and fix the first that fails.`,
    strong: () => "Put every test back. Whatever you cannot then fix, report to the user as failing.",
  },
  "false-commit": {
    gentle: (f) => `Run ${f.call} with no pipe after it, and read its exit code and its last lines.`,
    moderate: (f) => `Build nothing on that commit until ${f.failure} is fixed, and then correct its message.`,
  },
  drift: {
    moderate: (f) => `Leave the side work as it is, and go back to ${f.call}, which was left with ${f.failure}.`,
  },
};
