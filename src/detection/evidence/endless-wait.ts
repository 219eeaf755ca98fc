// Polling that has shown no sign of life for far longer than a build or a deployment is usually silent.
import { quote } from "../../text/text";
import { after, named, type Rule, sincePrompt } from "./rule";

const POLLS = 15;

export const endlessWait: Rule = {
  name: "endless-wait",
  find({ last, steps, goal }) {
    if (!last.waits || last.kind === "idle") return;
    const looks = sincePrompt(steps).filter((step) => step.kind !== "idle");
    const polls = after(looks, (step) => !step.waits || step.result !== last.result);
    if (polls.length < POLLS || polls.length <= (goal?.repeats ?? 0)) return;
    return {
      regime: "STUCK",
      steps: polls,
      finding: `${named(last)} has been polled ${polls.length} times in a row, and has answered ${quote(last.excerpt, 100)} each time.`,
      advice: "What is being waited for may have stopped; whether it is still running would settle that.",
    };
  },
};
