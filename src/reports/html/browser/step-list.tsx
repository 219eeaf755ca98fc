// The chosen agent's steps, with the user's requests between them.
import { useLayoutEffect, useRef } from "preact/hooks";
import { many } from "../../wording";
import { colourOf } from "./regimes";
import { nameOf, type Selection } from "./selection";

/** A long run shows the stretch around the chosen step, which moves by `STRIDE` at a time. */
const SPAN = 450;
const STRIDE = 150;
const MARKS = { failed: "✗", passed: "✓", refused: "⊘" };

export function StepList({ agent, step, finding, choose }: Selection) {
  const { steps } = agent;
  const start = Math.max(0, Math.min(steps.length - SPAN, (Math.floor(steps.indexOf(step) / STRIDE) - 1) * STRIDE));
  const box = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const [list, row] = [box.current, box.current?.querySelector<HTMLElement>("[aria-current=true]")];
    if (!list || !row) return;
    const offset = row.offsetTop - list.scrollTop;
    // Not `scrollIntoView`, which would move the whole page.
    if (offset < 0 || offset > list.clientHeight - row.offsetHeight)
      list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }, [step]);
  const beyond = (index: number, count: number, word: string) =>
    count > 0 && (
      <button type="button" class="more" onClick={() => choose(steps[index]?.n ?? 1)}>
        {many(count, `${word} step`)}
      </button>
    );
  return (
    <section class="card steps" ref={box} aria-label={`Steps: ${nameOf(agent)}`}>
      {beyond(start - 1, start, "earlier")}
      {steps.slice(start, start + SPAN).map((each) => (
        <button
          key={each.n}
          type="button"
          aria-current={each === step}
          tabIndex={each === step ? 0 : -1}
          onClick={() => choose(each.n)}
        >
          {each.prompt && <q class="one-line">{each.prompt}</q>}
          <span
            class="number hint"
            style={
              finding?.evidence.includes(each.n)
                ? { boxShadow: `inset 3px 0 ${colourOf(finding.regime ?? "UNKNOWN")}` }
                : {}
            }
          >
            {each.n}
          </span>
          <span class={each.result}>{each.result && MARKS[each.result]}</span>
          <span class="one-line">
            <span class="hint">{each.tool}</span> {each.label}
          </span>
        </button>
      ))}
      {beyond(start + SPAN, steps.length - start - SPAN, "later")}
    </section>
  );
}
