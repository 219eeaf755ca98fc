import type { EpisodeReport } from "../../replay/agents";
import { OUTCOMES, spentLine } from "../../wording";
import { Badge } from "./regimes";

/** Our findings put commands in backticks. */
export const Prose = ({ text }: { text: string }) => (
  <>{text.split("`").map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}</>
);

export const Episode = ({ episode, live }: { episode: EpisodeReport; live: boolean }) => (
  <>
    <span class="row">
      <Badge regime={episode.regime} />
      <span class="hint">{OUTCOMES[episode.outcome]}</span>
    </span>
    <b>{live ? `Steered at step ${episode.spokenAt}` : spentLine(episode)}</b>
    <span class="finding">
      <Prose text={episode.finding} />
    </span>
  </>
);
