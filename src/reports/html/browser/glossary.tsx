import { BY_WEIGHT } from "../../regime-runs";
import { Badge, MEANINGS } from "./regimes";

const TERMS = {
  Step: "One tool call by an agent: a command, an edit, a read or a search.",
  Steer:
    "A short note that AttractorFlow gives the agent when its steps show trouble. In past sessions none was given, and the page shows what it would have said.",
  Regime: "How the work is going, in one word. Only the steps that show some trouble wear its colour.",
  "λ (lambda)":
    "Whether the agent's moves are getting smaller (below 0) or larger (above 0). It describes a run, and raises no alarm.",
  "Return distance":
    "How far the latest steps are from the nearest earlier ones. Near 0, the agent is going over old ground.",
  Fork: "Two approaches that the agent keeps alive by turns.",
};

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
      {BY_WEIGHT.filter((regime) => regime !== "UNKNOWN").map((regime) => (
        <>
          <dt>
            <Badge regime={regime} />
          </dt>
          <dd>{MEANINGS[regime]}</dd>
        </>
      ))}
    </dl>
  </details>
);
