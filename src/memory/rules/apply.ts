// The only way that the memory's state changes.
import { DAY_MS } from "../../text/time";
import { CORE_KEYWORDS, changeKeywords, consolidateKeywords, distinct, hasWord } from "./keywords";
import { cleanUpdate, memoryText } from "./parse";
import {
  addMonths,
  type Basin,
  basinId,
  MAX_BASINS,
  type MemoryState,
  type Months,
  monthOf,
  sameText,
  TEXT_LIMITS,
} from "./state";
import { connect, fadeThemes, notePatterns } from "./themes";
import type { BasinSeed, CleanUpdate, Occasion, Update } from "./update";
import { age, balance, MEAN_WEIGHT, NEWCOMER_WEIGHT, revert } from "./weights";

const TRAJECTORY_POINTS = 20;
const MAX_PROJECTS = 8;
/** Proposers stop well short of MAX_BASINS, so that the user always has room. */
const MAX_PROPOSED = 24;

interface Visit {
  time: string;
  projects: string[];
  conversations: number;
  months?: Months;
}

/** Returns the next state. It is pure, and safe with any `update`: unknown ids and malformed parts are ignored. */
export function applyUpdate(current: MemoryState, proposed: Update, occasion: Occasion = {}): MemoryState {
  const state = structuredClone(current);
  const update = cleanUpdate(proposed);
  const { kind = "conversation", project } = occasion;
  const time = new Date(occasion.at ?? Number.NaN).toJSON() ?? state.lastUpdated;
  const projects = project ? [memoryText(project, TEXT_LIMITS.label)] : [];
  const isNew = kind === "conversation";
  const visit = { time, projects, conversations: isNew ? 1 : 0, months: isNew ? { [monthOf(time)]: 1 } : {} };

  for (const { id, into } of update.remove_basins) removeBasin(state, id, into);
  if (kind !== "edit") takeConversation(state, update, visit);
  for (const seed of update.add_basins) addBasin(state, seed, MEAN_WEIGHT, { time, projects: [], conversations: 0 });
  const { new_basin: found } = update;
  if (found && state.basins.length < MAX_PROPOSED && !find(state, basinId(found.label))) {
    addBasin(state, found, NEWCOMER_WEIGHT, {
      ...visit,
      conversations: found.conversations,
      months: found.months ?? visit.months,
    });
  }
  for (const { id, ...earlier } of update.adoptions) {
    const basin = find(state, id);
    if (basin) recordVisit(basin, { ...earlier, time: basin.lastActive, projects: [] });
  }
  for (const { id, ...names } of update.describe_basins) Object.assign(find(state, id) ?? {}, names);
  for (const basin of state.basins) {
    consolidateKeywords(basin, update.consolidations.find(({ id }) => id === basin.id)?.keywords ?? []);
  }
  // A model cannot know the id that its new basin will get, so it may give the label.
  const resolve = (name: string) => (find(state, name) ?? find(state, basinId(name)))?.id;
  for (const { from, to, reason } of update.new_connections) connect(state, resolve(from), resolve(to), reason);
  notePatterns(state, update.emerging_patterns, [
    ...update.settled_patterns,
    ...state.basins.map(({ label }) => label),
  ]);
  if (update.phase_shift) state.phase++;
  state.lastUpdated = later(state.lastUpdated, time);
  return state;
}

const find = (state: MemoryState, id: string | undefined) => state.basins.find((basin) => basin.id === id);

const later = (a: string, b: string) => (Date.parse(a) > Date.parse(b) ? a : b);

function setWeights(basins: Basin[], weightOf: (basin: Basin) => number, total?: number): void {
  for (const [i, weight] of balance(basins.map(weightOf), total).entries()) Object.assign(basins[i] ?? {}, { weight });
}

function takeConversation(state: MemoryState, update: CleanUpdate, visit: Visit): void {
  const days = Math.max(0, Date.parse(visit.time) - Date.parse(state.lastUpdated)) / DAY_MS;
  const changeOf = (basin: Basin) => update.basin_updates.find(({ id }) => id === basin.id);
  setWeights(state.basins, (basin) => age(basin.weight, days) + (changeOf(basin)?.weight_delta ?? 0));
  for (const basin of state.basins) {
    // Earlier points age too, or a light basin would be called rising for having been left alone.
    const earlier = basin.trajectory.map((weight) => age(weight, days));
    basin.trajectory = [...earlier, basin.weight].slice(-TRAJECTORY_POINTS);
    basin.weight = revert(basin.weight);
    const change = changeOf(basin);
    if (change) changeKeywords(basin, change.new_keywords, change.remove_keywords);
    if (change && change.weight_delta > 0) recordVisit(basin, visit);
  }
  fadeThemes(state, days);
  state.updateCount++;
  state.conversationCount += visit.conversations;
}

function recordVisit(basin: Basin, { time, projects, conversations, months }: Visit): void {
  basin.lastActive = later(basin.lastActive, time);
  basin.projects = [...basin.projects.filter((name) => !hasWord(projects, name)), ...projects].slice(-MAX_PROJECTS);
  basin.conversationCount += conversations;
  basin.months = addMonths(basin.months, months);
}

function addBasin(state: MemoryState, { label, description, keywords }: BasinSeed, start: number, visit: Visit): void {
  const others = state.basins;
  if (others.length >= MAX_BASINS || others.some((basin) => sameText(basin.label, label))) return;
  let id = basinId(label);
  for (let n = 2; find(state, id); n++) id = `${basinId(label)}-${n}`;
  const weight = others.length > 0 ? start : MEAN_WEIGHT;
  if (weight !== MEAN_WEIGHT) setWeights(others, (basin) => basin.weight, MEAN_WEIGHT * (others.length + 1) - weight);
  state.basins.push({
    id,
    label,
    description,
    weight,
    keywords: distinct(keywords),
    founding: distinct(keywords).slice(0, CORE_KEYWORDS),
    evicted: [],
    capHits: 0,
    consolidationCount: 0,
    trajectory: [weight],
    projects: visit.projects,
    lastActive: visit.time,
    conversationCount: visit.conversations,
    months: visit.months ?? {},
  });
}

function removeBasin(state: MemoryState, id: string, into: string | undefined): void {
  const gone = find(state, id);
  if (!gone) return;
  state.basins = state.basins.filter((basin) => basin !== gone);
  const heir = find(state, into);
  if (heir) {
    recordVisit(heir, {
      time: gone.lastActive,
      projects: gone.projects,
      conversations: gone.conversationCount,
      months: gone.months,
    });
    heir.weight = Math.max(heir.weight, gone.weight);
  }
  setWeights(state.basins, (basin) => basin.weight);
  const orphans = state.connections.filter(({ from, to }) => from === id || to === id);
  state.connections = state.connections.filter((connection) => !orphans.includes(connection));
  for (const { from, to, reason } of orphans) connect(state, heir?.id, from === id ? to : from, reason);
}
