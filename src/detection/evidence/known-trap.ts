// A failure that was a loop in an earlier session has come twice. With a way out to report, that is enough.
import { quote } from "../../text/text";
import { hasFailed } from "../failures";
import { describeTrap, findTrap } from "../traps";
import { named, type Rule } from "./rule";
import { appearances } from "./same-failure";

export const knownTrap: Rule = {
  name: "known-trap",
  find(scene) {
    const { last, goal } = scene;
    const same = appearances(scene);
    const trap = same.length === 2 && !goal?.repeats && hasFailed(last) && findTrap(last, scene);
    if (!trap) return;
    return {
      regime: "STUCK",
      steps: same,
      failing: last,
      finding: `${named(last)} has failed the same way twice, with ${quote(last.failure.line, 100)}.`,
      advice: describeTrap(trap),
    };
  },
};
