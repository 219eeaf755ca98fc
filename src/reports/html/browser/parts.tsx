// Small pieces that several views use.
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Finding } from "../../replay/findings";
import { aftermath, headingOf } from "../../replay/overview";
import { whole } from "../../wording";

/** Our findings put commands in backticks. */
export const Prose = ({ text }: { text: string }) => (
  <>{text.split("`").map((part, i) => (i % 2 ? <code key={i}>{part}</code> : part))}</>
);

export const toneOf = ({ group, settled }: Finding): string => (group === "doubt" && settled ? "settled" : group);

export const Tag = ({ finding }: { finding: Finding }) => <b class={`tag ${toneOf(finding)}`}>{headingOf(finding)}</b>;

/** The same words wherever a finding is shown. */
export const FindingText = ({ finding }: { finding: Finding }) => (
  <span class="finding-text">
    <Prose text={`${finding.text} ${aftermath(finding)}`} />
    {finding.said && <q>{finding.said}</q>}
  </span>
);

interface ListProps<T> {
  items: T[];
  /** How many show at first, and how many each press adds. */
  first: number;
  more?: number;
  row: (item: T) => ComponentChildren;
}

export function ShortList<T>({ items, first, more = 50, row }: ListProps<T>) {
  const [limit, setLimit] = useState(first);
  const left = items.length - limit;
  return (
    <div class="card list">
      {items.slice(0, limit).map(row)}
      {left > 0 && (
        <button type="button" class="more" onClick={() => setLimit(limit + more)}>
          Show {left > more ? `${more} more of ${whole(items.length)}` : `${left} more`}
        </button>
      )}
    </div>
  );
}

export function CopyButton({ text, children }: { text: string; children: string }) {
  const [result, setResult] = useState<string>();
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setResult("Copied");
    } catch {
      setResult("Select the lines to copy them");
    }
  }
  return (
    <button type="button" class="button" aria-live="polite" onClick={copy} onBlur={() => setResult(undefined)}>
      {result ?? children}
    </button>
  );
}

export const Notes = ({ notes }: { notes: string[] }) => notes.length > 0 && <p class="hint">{notes.join(" ")}</p>;
