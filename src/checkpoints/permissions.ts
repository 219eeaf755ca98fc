// Git knows only whether a file is executable, and a private one has to stay private. So we record the rest.
import * as z from "zod/mini";
import type { Bytes } from "./git";

/** Only the paths that differ from the commonest mode are listed. */
export const modesSchema = z.object({ usual: z.number(), others: z.array(z.tuple([z.string(), z.number()])) });
export type Modes = z.infer<typeof modesSchema>;

export const modeOf = ({ mode }: { mode: number }): number => mode & 0o777;

export function recordModes(entries: Map<Bytes, { mode: number }>): Modes {
  const counts = new Map<number, number>();
  for (const stats of entries.values()) counts.set(modeOf(stats), (counts.get(modeOf(stats)) ?? 0) + 1);
  const [usual = 0] = [...counts].sort((a, b) => b[1] - a[1])[0] ?? [];
  const others: Modes["others"] = [];
  for (const [path, stats] of entries) if (modeOf(stats) !== usual) others.push([path, modeOf(stats)]);
  return { usual, others };
}

/** Release 0.1.0 recorded none. */
export function modeLookup(modes: Modes | undefined): (path: Bytes) => number | undefined {
  const others = new Map(modes?.others);
  return (path) => others.get(path) ?? modes?.usual;
}

/** `mode`, without any access that the group and others have since lost. Whoever may read a file may run it. */
export function noWiderThan(present: number, mode: number): number {
  const mayRun = (present & 0o044) >> 2;
  return mode & (0o700 | present | mayRun);
}

/** For a file whose mode was not recorded: the mode that it had, with git's word on whether it is executable. */
export function withExecutableBit(before: number, written: number): number {
  const executable = before & 0o111 || (before & 0o444) >> 2;
  return (before & 0o666) | (written & 0o100 ? executable : 0);
}
