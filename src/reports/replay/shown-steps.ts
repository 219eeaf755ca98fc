// A step as a page or a session's story shows it. Steps keep no output, so the lines around an error come from the call.
import type { Regime } from "../../detection/regime";
import type { ToolCall } from "../../events/events";
import type { RecordedStep } from "../../monitor/trajectory";
import { redact } from "../../redaction/redact";
import { safeLine } from "../../redaction/safe-line";
import { holdsPrivateKey, isSecretFile } from "../../redaction/secret-files";
import { printsSecrets, showsSecret } from "../../redaction/secret-sources";
import type { Intent } from "../../steps/input/intent";
import { readIntent } from "../../steps/input/tools";
import { readErrorLines } from "../../steps/output/errors";
import { outputLines } from "../../steps/output/lines";
import { clip, printable } from "../../text/text";
import { isTroubled } from "../regime-runs";
import type { Finding } from "./findings";

export interface ShownStep {
  n: number;
  at: number;
  tool: string;
  kind: RecordedStep["kind"];
  label: string;
  /** Absent where the step belongs to no regime; see `markEvidence`. */
  regime?: Regime;
  /** A state's text, or the start of what an edit wrote. */
  text?: string;
  /** `passed` is for checks only. */
  result?: "failed" | "passed" | "refused";
  failures?: number;
  error?: string;
  /** The lines around the error. */
  output?: string;
  /** What an edit took out of a test, and put in. Each line starts with - or +. */
  diff?: string;
  /** What the user had just asked. */
  prompt?: string;
  /** Its id, or true where tests passed after edits in a replay, which takes none. */
  checkpoint?: string | true;
  vector?: string;
}

const LINES_BEFORE = 3;
const MAX_LINES = 12;
/** Redaction also reads these earlier lines, as a secret's name may stand above its value. */
const LEAD_LINES = 2;
const LINE_CHARS = 200;

const weakensTest = ({ edits }: RecordedStep) =>
  edits?.some(({ cases = 0, assertions = 0, skips = 0 }) => cases < 0 || assertions < 0 || skips > 0);

const TEST_OR_ASSERTION = /^- (?!\/\/|[#*]|\/\*).*(?:test|assert|expect|\bit\()/i;

/** The first line that the step took out of a test, of those that open a case or assert something. */
export function removedLine(step: RecordedStep, call: ToolCall | undefined): string | undefined {
  const lines = weakensTest(step) ? shownStep(step, call).diff?.split("\n") : undefined;
  return lines?.find((line) => TEST_OR_ASSERTION.test(line))?.slice(2);
}

export function shownStep(step: RecordedStep, call?: ToolCall): ShownStep {
  const { n, at, tool, kind, label, regime, text, failure } = step;
  const weakens = weakensTest(step);
  const intent = call && (failure || weakens) ? readIntent(call, "") : undefined;
  const mayShow = call && intent && !touchesSecrets(intent, step);
  return {
    n,
    at,
    tool,
    kind,
    label,
    regime,
    text,
    result: resultOf(step),
    failures: failure?.size,
    error: failure?.line || undefined,
    output: (mayShow && failure && aroundError(call.output, failure.line)) || undefined,
    diff: (mayShow && weakens && diffOf(intent)) || undefined,
  };
}

function resultOf({ failure, outcome, checks }: RecordedStep): ShownStep["result"] {
  if (failure) return "failed";
  if (outcome === "refused") return "refused";
  return checks && outcome === "ok" ? "passed" : undefined;
}

/** A step that fetches an earlier run's output has that run's command as its label. */
function touchesSecrets({ command, files, edits }: Intent, { origin, label }: RecordedStep): boolean {
  if (command !== undefined && printsSecrets(command)) return true;
  if (origin !== undefined && printsSecrets(label)) return true;
  return [...files, ...edits.map(({ path }) => path)].some((path) => isSecretFile(path.slice(-200)));
}

function aroundError(output: string, quoted: string): string {
  if (holdsPrivateKey(output)) return "";
  const lines = outputLines(output);
  let error = quoted ? lines.findIndex((line) => line.startsWith(quoted.slice(0, 60))) : -1;
  // The quotation may have been redacted or shortened.
  if (error < 0) error = lines.indexOf(readErrorLines(lines).best ?? "");
  const latestStart = Math.max(0, lines.length - MAX_LINES);
  const start = error < 0 ? latestStart : Math.max(0, Math.min(latestStart, error - LINES_BEFORE));
  const lead = Math.min(start, LEAD_LINES);
  const shown = safeLines(lines.slice(start - lead, start + MAX_LINES)).slice(lead);
  return [...(start > 0 ? ["…"] : []), ...shown, ...(start < latestStart ? ["…"] : [])].join("\n");
}

function diffOf({ edits }: Intent): string {
  const linesOf = (side: "before" | "after") => {
    const text = edits.map((edit) => edit[side] ?? "").join("\n");
    return holdsPrivateKey(text) ? [] : outputLines(text);
  };
  const [before, after] = [linesOf("before"), linesOf("after")];
  const only = (lines: string[], others: string[], sign: string) => {
    const own = lines.filter((line) => !others.includes(line));
    const shown = [...safeLines(own.slice(0, MAX_LINES)), ...(own.length > MAX_LINES ? ["…"] : [])];
    return shown.map((line) => `${sign} ${line}`);
  };
  return [...only(before, after, "-"), ...only(after, before, "+")].join("\n");
}

/** Redacted together, since a secret may span lines, and only then cut. */
function safeLines(lines: string[]): string[] {
  if (lines.length === 0) return [];
  const bounded = lines.map((line) => {
    if (showsSecret(line)) return "[redacted]";
    return line.length > 2 * LINE_CHARS ? safeLine(line, 2 * LINE_CHARS) : line;
  });
  return redact(printable(bounded.join("\n")))
    .split("\n")
    .map((line) => clip(line, LINE_CHARS));
}

/**
 * A regime is the run's, and lags behind its steps: it turns to trouble only once there is enough evidence, and stays so
 * for a while. A reader takes it for the step's, so only the steps that show a finding wear its regime.
 */
export function markEvidence(steps: ShownStep[], findings: Finding[]): void {
  const episodes = findings.filter(({ regime }) => regime);
  for (const step of steps) {
    const around = episodes.filter(({ from, to }) => from <= step.n && step.n <= to);
    const shown = around.findLast(({ evidence }) => evidence.includes(step.n) || step.result === "failed");
    const isHealthy = step.regime && step.regime !== "UNKNOWN" && !isTroubled(step.regime);
    if (shown) step.regime = shown.regime;
    else if (around.length > 0 || !isHealthy) step.regime = undefined;
  }
}
