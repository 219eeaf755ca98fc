// A vector is a cached function of its text: whoever finds one missing computes it, outside the lock.
import { decodeVector, type Embed, encodeVector, type Vector } from "../embedding/vector";
import { embeddedText } from "../steps/step";
import type { Trajectory } from "./trajectory";

/** Encoded vectors by text. */
export type Computed = Map<string, string>;

/** Everything in a trajectory that has a vector, or will have. */
function slots({ steps, goal }: Trajectory): [text: string, holder: { vector?: string }][] {
  const stepSlots = steps.map((step): [string, { vector?: string }] => [embeddedText(step), step]);
  return goal ? [...stepSlots, [goal.text, goal]] : stepSlots;
}

export const missingTexts = (trajectory: Trajectory): string[] =>
  slots(trajectory).flatMap(([text, { vector }]) => (vector ? [] : [text]));

export const pendingSteps = ({ steps }: Trajectory): number => steps.filter(({ vector }) => !vector).length;

export async function compute(
  texts: Iterable<string>,
  embed: Embed,
  computed: Computed = new Map(),
): Promise<Computed> {
  for (const text of texts) if (!computed.has(text)) computed.set(text, encodeVector(await embed(text)));
  return computed;
}

export function attach(trajectory: Trajectory, computed: Computed): void {
  if (computed.size === 0) return;
  for (const [text, holder] of slots(trajectory)) holder.vector ??= computed.get(text);
}

/** A lookup for the rules. It adds to `wanted` each text that it has no vector for. */
export function lookup(trajectory: Trajectory, computed: Computed, wanted: Set<string>) {
  return (texts: string[]): Vector[] | undefined => {
    const stored = new Map(slots(trajectory).flatMap(([text, { vector }]) => (vector ? [[text, vector]] : [])));
    const found = texts.flatMap((text) => {
      const vector = stored.get(text) ?? computed.get(text);
      if (!vector) wanted.add(text);
      return vector ? [decodeVector(vector)] : [];
    });
    return found.length === texts.length ? found : undefined;
  };
}
