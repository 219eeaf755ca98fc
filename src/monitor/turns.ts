// The events that add no step: those that begin and end turns, runs and subagents.
import { assess } from "../detection/assess";
import { openEpisode } from "../detection/episodes";
import { doubtNotice, reportTexts, subagentReport, weakeningNotice } from "../detection/guidance";
import { doubtAfter, mentions } from "../detection/problems/doubts";
import { agentProblems, runProblems } from "../detection/problems/problems";
import { addSubagentRun } from "../detection/problems/run";
import { addWeakening } from "../detection/problems/weakenings";
import type { Batch, FinalMessage, State } from "../events/events";
import { safeLine } from "../redaction/safe-line";
import { checkOf } from "../steps/input/checks";
import { readCommand } from "../steps/input/command";
import { isWork } from "../steps/step";
import { contextFor } from "./judge";
import { latestSteered, recordCompaction, recordPrompt, touch } from "./record";
import type { Trajectory } from "./trajectory";
import { type MonitorEvent, type Options, type SubagentEnd, silence, speaks, type Verdict } from "./verdict";

const MAX_WAITING = 100;

export function handleTurnEvent(
  trajectory: Trajectory,
  event: Exclude<MonitorEvent, Batch | State>,
  options: Options,
): Verdict {
  const { run } = trajectory;
  switch (event.type) {
    case "prompt":
      recordPrompt(trajectory, event.text, event.at);
      // The end of a background subagent arrives as a prompt, so its report goes with it.
      return { ...silence(), tell: speaks(options) ? reportTexts(trajectory.inbox.splice(0)) : [] };
    case "final":
      return finish(trajectory, event, options);
    case "abort":
      run.ending ??= { cause: event.cause, text: event.text && safeLine(event.text, 160) };
      break;
    case "end":
      run.ending ??= { cause: "exit" };
      trajectory.owner = undefined;
      break;
    case "compaction":
      recordCompaction(trajectory);
      break;
    case "call-failed":
      trajectory.flagged = [...trajectory.flagged, event.id.slice(0, 200)].slice(-MAX_WAITING);
      break;
    case "subagent-end":
      addSubagentRun(run, event.run);
      if (event.report && speaks(options)) trajectory.inbox = [...trajectory.inbox, event.report].slice(-MAX_WAITING);
      break;
    case "mute":
      mute(trajectory, event.undo);
      break;
  }
  return silence();
}

function mute(trajectory: Trajectory, undo = false): void {
  if (undo) for (const episode of trajectory.episodes) episode.muted = undefined;
  const episode = latestSteered(trajectory);
  if (undo || !episode) return;
  episode.muted = true;
  const { run } = trajectory;
  if (episode.kind === "weakened-tests")
    run.weakened = run.weakened.filter(({ step }) => !episode.steps.includes(step));
}

function finish(
  trajectory: Trajectory,
  { text, canContinue, background = [], at }: FinalMessage,
  options: Options,
): Verdict {
  const { run, agentId, total } = trajectory;
  touch(trajectory, at);
  // An agent may delete a test and stop, without running anything again.
  const last = trajectory.steps.findLast((step) => isWork(step) && step.n >= (trajectory.goal?.from ?? run.from));
  const context = last && contextFor(trajectory, last, { vectors: () => undefined, printed: () => "" }, options);
  const { weakening } = context ? assess({ ...context, finishing: true }) : {};
  const isKnown = run.weakened.some(({ step }) => weakening?.losses?.some((loss) => loss.step === step));
  if (weakening && !isKnown && !last?.checks && !latestSteered(trajectory)?.muted)
    addWeakening(run, weakening, agentId);

  const isAwaited = background.some(mayBringResult);
  if (!isAwaited) run.doubt = doubtAfter(text, run, total);
  const tell: string[] = [];
  if (canContinue && speaks(options)) {
    if (run.doubt && run.doubt.step !== run.doubtTold) tell.push(doubtNotice(run.doubt));
    run.doubtTold = run.doubt?.step ?? run.doubtTold;
    for (const weakened of options.muted?.includes("weakened-tests") ? [] : run.weakened) {
      if (!weakened.told && !mentions(text, weakened)) tell.push(weakeningNotice(weakened));
      weakened.told = true;
    }
  }
  run.ending = { cause: "final" };
  const problems = [...agentProblems(trajectory), ...runProblems(trajectory)];
  // An agent that is told something goes on, and stops again.
  const ended = agentId !== null && tell.length === 0 ? subagentEnd(trajectory, at) : undefined;
  return { ...silence(), tell, problems, ended };
}

/** Another agent may, and so may a check that is still running. A dev server will not. */
function mayBringResult({ command }: { command?: string }): boolean {
  return (
    command === undefined ||
    (readCommand(command, "").runs ?? []).some((run) => checkOf(run) && !run.words.includes("--watch"))
  );
}

export function subagentEnd(trajectory: Trajectory, at: number): SubagentEnd {
  const { agentId, agentType, episodes, run } = trajectory;
  const weakened = runProblems(trajectory).filter(({ kind }) => kind === "weakened-tests");
  const report = subagentReport(
    agentType ?? agentId ?? "",
    [...agentProblems(trajectory), ...weakened],
    openEpisode(episodes),
  );
  return { type: "subagent-end", at, run: structuredClone(run), report };
}
