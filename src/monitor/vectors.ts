// A vector is a cached function of its text: whoever finds one missing computes it, outside the lock.
import { decodeVector, type Embed, encodeVector, type Vector } from "../embedding/vector";
import { embeddedText } from "../steps/step";
import type { Trajectory } from "./trajectory";

/** Encoded vectors by text. */
export type Computed = Map<string, string>;

type Holder = { vector?: string };

/** Everything in a trajectory that has a vector, or will have. */
function slots({ steps, goal }: Trajectory): [text: string, holder: Holder][] {
  const stepSlots = steps.map((step): [string, Holder] => [embeddedText(step), step]);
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

const decoded = new WeakMap<Holder, Vector>();

/** A process that lives on asks for the same vectors at every step. */
export function vectorOf(holder: Holder): Vector {
  const vector = decoded.get(holder) ?? decodeVector(holder.vector ?? "");
  decoded.set(holder, vector);
  return vector;
}

/** Finds a text's vector, among those stored and those just computed. */
export function lookup(trajectory: Trajectory, computed: Computed): (text: string) => Vector | undefined {
  let stored: Map<string, Holder> | undefined;
  return (text) => {
    stored ??= new Map(slots(trajectory).filter(([, { vector }]) => vector));
    const holder = stored.get(text) ?? { vector: computed.get(text) };
    return holder.vector ? vectorOf(holder) : undefined;
  };
}
