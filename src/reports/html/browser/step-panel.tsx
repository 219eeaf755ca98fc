import { spentLine } from "../../wording";
import { Prose } from "./episode";
import { Badge, colourOf } from "./regimes";
import { episodeAt, goalAt, nameOf, type Selection, sightingAt, steersOf } from "./selection";

export function StepPanel({ live, ...selection }: Selection & { live: boolean }) {
  const { agent, step, choose } = selection;
  const episode = episodeAt(selection);
  const sighting = sightingAt(selection);
  const goal = goalAt(selection);
  const steer = steersOf(agent).find((each) => each.step === step.n);
  const checkpoint = agent.checkpoints.find((each) => each.step === step.n);
  return (
    <section class="card step">
      <div class="row">
        <h2>
          Step {step.n} <span class="hint">of {agent.total}</span>
        </h2>
        <Badge regime={step.regime} />
      </div>
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={`Step ${step.n}`}
        min={0}
        max={agent.steps.length - 1}
        value={agent.steps.indexOf(step)}
        onInput={({ currentTarget }) => choose(agent.steps[currentTarget.valueAsNumber]?.n ?? 0)}
      />
      <div class="details" aria-live="polite">
        <p class="hint">
          {[step.tool, nameOf(agent), step.at && new Date(step.at).toLocaleString()].filter(Boolean).join(" · ")}
        </p>
        <pre class="call">{step.label}</pre>
        {step.excerpt && <pre>{step.excerpt}</pre>}
        {step.failure && <p class="failed">✗ {step.failure.line || "Failed"}</p>}
        {step.passed && <p class="passed">✓ The check passed.</p>}
        {checkpoint && (
          <p>
            ⚑ {checkpoint.id ? `Checkpoint ${checkpoint.id}` : "Tests pass after edits: a state worth a checkpoint."}
          </p>
        )}
        {episode && (
          <div class="callout" style={{ borderColor: colourOf(episode.regime) }}>
            <h3>{steer ? `▼ The agent ${live ? "was" : "would have been"} told` : "Part of an episode"}</h3>
            <p>
              <Prose text={steer?.text ?? (sighting ?? episode).finding} />
            </p>
            <p class="chips">
              <span class="hint">
                {sighting?.step === step.n ? "Evidence" : `Evidence as of step ${sighting?.step ?? episode.to}`}
              </span>
              {(sighting ?? episode).evidence.map((n) => (
                <button key={n} type="button" aria-pressed={n === step.n} onClick={() => choose(n)}>
                  {n}
                </button>
              ))}
            </p>
            {!live && <p class="hint">The episode: {spentLine(episode)}.</p>}
          </div>
        )}
        {goal && <p class="hint goal-text">★ Goal: {goal.text}</p>}
      </div>
    </section>
  );
}
