// Chooses a perturbation from the regime, its evidence and the magnitude.
import { openEpisode } from "../detection/episodes";
import { named, shortPath, stepList } from "../detection/wording";
import { currentRegime } from "../monitor/readings";
import type { Trajectory } from "../monitor/trajectory";
import { isWork } from "../steps/step";
import { quote } from "../text/text";
import { whose } from "./measured";
import { BY_KIND, BY_REGIME, type Facts, STRENGTHS } from "./perturbations";

const REMEMBERED = 12;

/** Records its choice in the trajectory. */
export function perturb(trajectory: Trajectory, magnitude: number, hasHelpers: boolean) {
  const { regime, troubled, reason, evidence } = currentRegime(trajectory);
  const episode = troubled ? openEpisode(trajectory.episodes) : undefined;
  const strength = STRENGTHS[Math.floor(magnitude * STRENGTHS.length)] ?? "strong";
  const particular = BY_KIND[episode?.kind ?? ""]?.[strength];
  const choices = [
    ...(particular ? [{ key: `${episode?.kind} ${strength}`, word: particular }] : []),
    ...BY_REGIME[regime][strength].map((word, i) => ({ key: `${regime} ${strength} ${i}`, word })),
  ];
  const lastGiven = ({ key }: { key: string }) => trajectory.perturbations.lastIndexOf(key);
  const { key, word } = choices.reduce((stalest, each) => (lastGiven(each) < lastGiven(stalest) ? each : stalest));
  trajectory.perturbations = [...trajectory.perturbations, key].slice(-REMEMBERED);

  const grounds = troubled
    ? `${reason} (${stepList(evidence)})`
    : `${reason} Nothing shows trouble, so this is optional.`;
  return {
    ...whose(trajectory),
    regime,
    troubled,
    /** The kind of evidence. */
    rule: episode?.kind ?? null,
    evidence,
    magnitude,
    strength,
    text: `${regime}. ${grounds} ${word({ ...factsOf(trajectory, episode), hasHelpers: hasHelpers && trajectory.agentId === null })}`,
  };
}

function factsOf(
  { steps, goal, checkpoints, total }: Trajectory,
  episode?: Trajectory["episodes"][number],
): Omit<Facts, "hasHelpers"> {
  const work = steps.filter((step) => (isWork(step) || step.kind === "state") && step.n <= (episode?.last ?? total));
  const step = episode?.failing ?? work.at(-1);
  const file = work.findLast(({ edits, n }) => edits && n >= (episode?.first ?? 0))?.edits?.[0]?.path;
  const mark = checkpoints.findLast((each) => !each.withoutFiles && each.step <= (episode?.first ?? total));
  const state = step?.kind === "state" && quote(step.label, 80);
  const line = step?.failure?.line;
  return {
    call: step && !state ? named(step) : "the latest step",
    failure: line ? `the failure ${quote(line, 90)}` : state ? `the problem in ${state}` : "the problem",
    file: file ? shortPath(file) : "the part that you have been working on",
    goal: goal ? `the goal (${quote(goal.text, 100)})` : "the goal",
    retreat: mark
      ? `Propose going back to step ${mark.step} with \`attractor restore ${mark.id}\`.`
      : "Take back the changes of this attempt.",
  };
}
