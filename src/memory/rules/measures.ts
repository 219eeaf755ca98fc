// What follows from the state. None of it is stored, so none of it can go stale.

import { sum } from "../../geometry/geometry";
import { DAY_MS } from "../../text/time";
import type { Basin, MemoryState } from "./state";
import { MAX_WEIGHT, MEAN_WEIGHT, MIN_WEIGHT } from "./weights";

export type Trend = "converging" | "restructuring" | "diverging" | "stable";
export type Direction = "rising" | "steady" | "falling";

export interface BasinReport extends Basin {
  active: boolean;
  /** The share of all conversations that it came up in, from 0 to 1. Its weight is of recent attention alone. */
  share: number;
  direction: Direction;
  /** The ids of the basins that it is connected to. */
  connections: string[];
}

export interface MemoryReport extends MemoryState {
  basins: BasinReport[];
  /** 1 when attention is spread evenly, and less as it gathers. */
  entropy: number;
  /** The heaviest weight less the lightest. */
  spread: number;
  atFloor: number;
  atCeiling: number;
  emerging: string[];
  meta: { totalConversations: number; dominantBasin: string | null; recentTrajectory: Trend };
}

const TREND_STEPS = 5;
const MOVED = 0.05;
const ACTIVE_WEIGHT = 0.6 * MEAN_WEIGHT;
const RECENT_BASINS = 4;
const IDLE_DAYS = 90;
const MAJOR_SHARE = 0.25;
const MAJOR_CONVERSATIONS = 20;

export function entropyOf(basins: Basin[]): number {
  if (basins.length < 2) return 0;
  const total = sum(basins.map(({ weight }) => weight));
  const shares = basins.map(({ weight }) => weight / total);
  return Math.min(1, -sum(shares.map((share) => share * Math.log2(share))) / Math.log2(basins.length));
}

export const heaviestFirst = <T extends Basin>(basins: T[]): T[] => basins.toSorted((a, b) => b.weight - a.weight);

function recentSteps({ trajectory }: Basin): number[] {
  const points = trajectory.slice(-TREND_STEPS - 1);
  return points.slice(1).map((point, i) => point - (points[i] ?? point));
}

function directionOf(basin: Basin): Direction {
  const moved = sum(recentSteps(basin));
  return Math.abs(moved) < MOVED ? "steady" : moved > 0 ? "rising" : "falling";
}

export function trendOf(basins: Basin[]): Trend {
  const steps = basins.flatMap(recentSteps).map(Math.abs);
  const pace = sum(steps) / (steps.length || 1);
  const [top] = heaviestFirst(basins);
  if (top && directionOf(top) === "rising" && pace < 0.1) return "converging";
  if (pace > 0.15) return "restructuring";
  return pace > 0.05 ? "diverging" : "stable";
}

/** Counted from the latest activity of any basin and not from today, so that a holiday puts nothing to sleep. */
export function isIdle(basin: Basin, basins: Basin[]): boolean {
  const latest = Math.max(...basins.map((other) => (other.conversationCount > 0 ? Date.parse(other.lastActive) : 0)));
  return latest - Date.parse(basin.lastActive) > IDLE_DAYS * DAY_MS;
}

/** What the user has just been doing is not dormant, however little it weighs. */
const isRecent = (basin: Basin, basins: Basin[]) =>
  basin.conversationCount > 0 &&
  basins.filter((other) => other.conversationCount > 0 && other.lastActive >= basin.lastActive).length <= RECENT_BASINS;

const shareOf = (basin: Basin, state: MemoryState) =>
  Math.min(1, basin.conversationCount / (state.conversationCount || 1));

function isActive(basin: Basin, state: MemoryState): boolean {
  // A main body of work is worth knowing of, even while the user is busy elsewhere.
  if (basin.conversationCount >= MAJOR_CONVERSATIONS && shareOf(basin, state) >= MAJOR_SHARE) return true;
  return (basin.weight >= ACTIVE_WEIGHT || isRecent(basin, state.basins)) && !isIdle(basin, state.basins);
}

export function reportOf(state: MemoryState): MemoryReport {
  const weights = state.basins.map(({ weight }) => weight);
  // A trajectory holds the weight before the pull toward the mean, which is when it can be at a bound.
  const at = (bound: number) => state.basins.filter(({ trajectory }) => trajectory.at(-1) === bound).length;
  return {
    ...state,
    basins: state.basins.map((basin) => ({
      ...basin,
      active: isActive(basin, state),
      share: shareOf(basin, state),
      direction: directionOf(basin),
      connections: state.connections.flatMap(({ from, to }) => (from === basin.id ? to : to === basin.id ? from : [])),
    })),
    entropy: entropyOf(state.basins),
    spread: weights.length > 0 ? Math.max(...weights) - Math.min(...weights) : 0,
    atFloor: at(MIN_WEIGHT),
    atCeiling: at(MAX_WEIGHT),
    emerging: state.patterns.map(({ text }) => text),
    meta: {
      totalConversations: state.conversationCount,
      dominantBasin: heaviestFirst(state.basins)[0]?.id ?? null,
      recentTrajectory: trendOf(state.basins),
    },
  };
}
