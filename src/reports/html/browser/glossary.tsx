import type { Regime } from "../../../detection/regime";
import { Badge } from "./regimes";

const TERMS = {
  Step: "One tool call by an agent: a command, an edit, a read or a search.",
  Steer:
    "A short note that AttractorFlow gives the agent when its steps show trouble. In past sessions none was given, and the page shows what it would have said.",
  Regime: "How the work is going, in one word. Only the steps that show some trouble wear its colour.",
  "λ (lambda)":
    "Whether the agent's moves are getting smaller (below 0) or larger (above 0). It describes a run, and raises no alarm.",
  Fork: "Two approaches that the agent keeps alive by turns.",
};

const REGIMES: [Regime, string][] = [
  ["EXPLORING", "Steps bring something new."],
  ["CONVERGING", "Failures are falling, or the work is closing in."],
  ["CYCLING", "A round of steps repeats. That is trouble only if its results do not move."],
  ["STUCK", "One result survives several attempts, or steps bring nothing new."],
  ["OSCILLATING", "Two states alternate."],
  ["PLATEAU", "Attempts differ, and the result does not improve."],
  ["DIVERGING", "Failures grow, tests are weakened, or the work leaves the request."],
];

export const Glossary = () => (
  <details class="glossary">
    <summary>What the words mean: step, steer, regime, λ</summary>
    <dl>
      {Object.entries(TERMS).map(([term, meaning]) => (
        <>
          <dt>{term}</dt>
          <dd>{meaning}</dd>
        </>
      ))}
      {REGIMES.map(([regime, meaning]) => (
        <>
          <dt>
            <Badge regime={regime} />
          </dt>
          <dd>{meaning}</dd>
        </>
      ))}
    </dl>
  </details>
);
