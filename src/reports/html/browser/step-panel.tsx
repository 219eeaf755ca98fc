import type { Finding } from "../../replay/findings";
import { dotted } from "../../wording";
import { FindingText, Prose, Tag, toneOf } from "./parts";
import { Badge, MEANINGS } from "./regimes";
import { nameOf, type Selection, steersOf } from "./selection";

export function StepPanel({ live, ...selection }: Selection & { live: boolean }) {
  const { agent, step, finding } = selection;
  const steer = steersOf(agent).find((each) => each.step === step.n);
  const request = agent.steps.findLast(({ n, prompt }) => prompt && n <= step.n)?.prompt;
  const showsTrouble = finding?.regime !== undefined && step.regime === finding.regime;
  return (
    <section class="card step" aria-live="polite">
      {finding && <Callout {...selection} finding={finding} />}
      <div class="row">
        <h2>
          Step {step.n} <span class="hint">of {agent.total}</span>
        </h2>
        {showsTrouble && step.regime && (
          <span class="chips">
            <Badge regime={step.regime} /> <span class="hint">{MEANINGS[step.regime]}</span>
          </span>
        )}
      </div>
      <p class="hint">{dotted(step.tool, nameOf(agent), step.at > 0 && new Date(step.at).toLocaleString())}</p>
      <pre class="call">{step.label}</pre>
      {step.text && !step.diff && <pre>{step.kind === "state" ? step.text : `It wrote: ${step.text}`}</pre>}
      {step.diff && <Lines text={step.diff} classOf={(line) => ({ "-": "failed", "+": "passed" })[line.charAt(0)]} />}
      {step.result === "failed" && <p class="failed">✗ {step.error ?? "It failed."}</p>}
      {step.output && step.output !== step.error && (
        <Lines
          text={step.output}
          classOf={(line) => (step.error && line.includes(step.error.slice(0, 60)) ? "call" : undefined)}
        />
      )}
      {step.result === "passed" && <p class="passed">✓ The check passed.</p>}
      {step.result === "refused" && <p>⊘ It was refused, and did not run.</p>}
      {step.checkpoint && (
        <p>
          ⚑{" "}
          {step.checkpoint === true
            ? "Tests pass after edits: a state worth a checkpoint."
            : `Checkpoint ${step.checkpoint}`}
        </p>
      )}
      {steer && (
        <div class="steer">
          <h3>▼ Steer: at this step the agent {live ? "was" : "would have been"} told</h3>
          <Prose text={steer.text} />
          {finding && finding.to > step.n && (
            <p class="hint">Its counts are those so far. The trouble went on until step {finding.to}.</p>
          )}
        </div>
      )}
      {request && <p class="hint request">The request: {request}</p>}
    </section>
  );
}

const Callout = ({ finding, step, choose }: Selection & { finding: Finding }) => (
  <div class={`callout ${toneOf(finding)}`}>
    <Tag finding={finding} />
    <FindingText finding={finding} />
    {finding.evidence.length > 1 && (
      <p class="chips evidence-steps">
        <span class="hint">Shown by steps</span>
        {finding.evidence.map((n) => (
          <button key={n} type="button" aria-pressed={n === step.n} onClick={() => choose(n)}>
            {n}
          </button>
        ))}
      </p>
    )}
  </div>
);

const Lines = ({ text, classOf }: { text: string; classOf(line: string): string | undefined }) => (
  <pre class="output">
    {text.split("\n").map((line, i) => (
      <span key={i} class={classOf(line)}>{`${line}\n`}</span>
    ))}
  </pre>
);
