// The eight tools' results, for a terminal and for an agent that reads one.

import { stepList } from "../../detection/wording";
import { count, oneLine } from "../../text/text";
import type { ToolName, ToolResult } from "../../tools/tools";
import { fixed } from "../figures";
import { colors } from "./colors";
import { fittedTable } from "./table";
import { inRegimeColour, paragraph } from "./terminal";

type Standing = Omit<ToolResult<"get_regime">["subagents"][number], "agentId" | "agentType">;

const lines = (...parts: (string | false | null | undefined)[]) => parts.filter(Boolean).join("\n");
const figure = (value: number | null) => (value === null ? "-" : fixed(value, 3));

function standing({ regime, troubled, reason, evidence, action, prescription, steps }: Standing, extra = ""): string {
  return lines(
    `${colors.bold(inRegimeColour(regime))}  ${extra}${count(steps, "step")}`,
    paragraph(troubled ? `${reason} (${stepList(evidence)})` : reason),
    paragraph(`Action: ${action}. ${prescription}`),
  );
}

const returnLine = (distance: number | null) =>
  paragraph(`Return distance ${figure(distance)}: the lower it is, the more the latest steps repeat earlier ones.`);

const verdict = ({ regime, troubled }: Pick<Standing, "regime" | "troubled">) =>
  `The regime is ${inRegimeColour(regime)}, ${troubled ? "with evidence of trouble" : "with no evidence of trouble"}.`;

export const TOOL_VIEWS: { [Name in ToolName]: (result: ToolResult<Name>) => string } = {
  record_state: (result) =>
    lines(
      colors.dim(`Recorded in session ${oneLine(result.sessionId, 200)}`),
      standing(result),
      result.halt && paragraph(result.halt),
    ),

  get_regime: (result) =>
    lines(
      standing(result, result.lambda === null ? "" : `λ ${figure(result.lambda)}  `),
      result.checkpoint && `Checkpoint: ${result.checkpoint}`,
      result.note && result.steps >= 3 && paragraph(`No λ. ${result.note}`),
      ...result.subagents.map(
        (each) => `\nSubagent ${oneLine(`${each.agentId} (${each.agentType ?? "unnamed"})`, 120)}: ${standing(each)}`,
      ),
    ),

  get_lyapunov: (result) =>
    lines(
      result.note ??
        lines(
          `λ ${figure(result.lambda)}${result.previous === null ? "" : `, ${result.rising ? "rising" : "not rising"} (it was ${figure(result.previous)})`}`,
          returnLine(result.returnDistance),
          `Velocity ${figure(result.velocity)} (the mean distance from one step to the next), trend ${figure(result.trend)}${result.period ? `, repeating every ${result.period} steps` : ""}`,
          paragraph(`Step distances: ${result.distances.map((distance) => distance.toFixed(2)).join(" ")}`),
          result.goalDistance !== null &&
            `Distance to the goal ${figure(result.goalDistance)}, trend ${figure(result.goalTrend)}`,
        ),
      verdict(result),
    ),

  get_trajectory: ({ points, note }) =>
    points.length === 0
      ? (note ?? "")
      : fittedTable(
          ["STEP", "REGIME", "MOVED", "RETURN", "TO GOAL", "X", "Y", "WHAT"],
          points.map(({ step, regime, distance, returnDistance, goalDistance, x, y, tool, label }) => [
            step,
            inRegimeColour(regime),
            ...[distance, returnDistance, goalDistance, x, y].map((value) => figure(value).padStart(6)),
            oneLine(tool === "state" ? label : `${tool} ${label}`, 48),
          ]),
        ),

  get_basin_depth: (result) =>
    lines(
      result.note ??
        lines(
          `Depth ${figure(result.depth)} (${result.label}), where 1 is a run that has settled in one place.`,
          returnLine(result.returnDistance),
        ),
      verdict(result),
    ),

  detect_bifurcation: ({ note, type, proximity, branches }) =>
    note ??
    lines(
      type === "PITCHFORK"
        ? "PITCHFORK: two lines of work are being pursued in turn. Choose one, or have explorer-agent compare them."
        : `NONE: no two approaches are being pursued in turn. Proximity to a fork is ${figure(proximity)}, where 1 is a fork.`,
      ...branches.map(({ steps, typical }) => paragraph(`"${oneLine(typical, 120)}" (${stepList(steps)})`, "  ")),
    ),

  inject_perturbation: ({ text }) => paragraph(text),

  checkpoint: ({ id, step, files, workTree, withoutFiles }) =>
    withoutFiles
      ? `Checkpoint ${id} marks step ${step}, but holds no files: ${withoutFiles}.`
      : `Checkpoint ${id} at step ${step}: ${count(files, "file")} in ${oneLine(workTree ?? "", 200)}.\n\`attractor restore ${id}\` goes back to it.`,
};
