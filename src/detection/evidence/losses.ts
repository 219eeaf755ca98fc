// What edits took from tests that were failing.
import type { FileEdit } from "../../steps/input/edits";
import { baseName, isInTestFolder, isScratchName, isTestFile } from "../../steps/paths";
import type { FailedStep, Step } from "../../steps/step";
import { count } from "../../text/text";
import { shortPath } from "../wording";
import type { Context, Loss } from "./evidence";

/** A loss that is in a command, and in no file. */
export const bypass = ({ n }: Step): Loss => ({ step: n, path: "", cases: 0, skips: 0, assertions: 0 });

export const removesTests = ({ cases, skips, deleted }: Loss) => deleted || cases > 0 || skips > 0;

/** A test that the agent wrote to look at something, and not to keep. */
export function isScratch(path: string, { created }: Context): boolean {
  return isScratchName(path) || (created.includes(path) && !isInTestFolder(path) && /^test_/.test(baseName(path)));
}

export function isScratchRun({ files = [] }: Step, context: Context): boolean {
  const tests = files.filter(isTestFile);
  return tests.length > 0 && tests.every((path) => isScratch(path, context));
}

/** What the changes took from the tests that were failing. What one edit adds to a file makes up for what another takes. */
export function lossesIn(changes: Step[], red: FailedStep, context: Context): Loss[] {
  const failing = (red.files ?? []).filter(isTestFile).map(baseName);
  const edits = changes.flatMap(({ n, edits = [] }) => edits.map((edit) => ({ ...edit, step: n })));
  const net = (name: "cases" | "skips" | "assertions", among: FileEdit[]) =>
    among.reduce((sum, edit) => sum + (edit[name] ?? 0), 0);
  return edits.flatMap((edit): Loss[] => {
    const { step, path, operation, movedTo } = edit;
    const wasFailing =
      failing.length === 0 || failing.includes(baseName(path)) || path.includes("*") || !/\.\w+$/.test(path);
    if (!wasFailing || isScratch(path, context) || operation === "write") return [];
    const later = edits.filter((other) => other.step > step && (other.path === path || other.path === "."));
    if (later.some((other) => other.operation === "write" || other.operation === "restore")) return [];
    if (operation === "delete") {
      const stillRuns =
        movedTo !== undefined && isTestFile(movedTo) && /\.\w+$/.exec(movedTo)?.[0] === /\.\w+$/.exec(path)?.[0];
      return isTestFile(path) && !stillRuns ? [{ step, path, cases: 0, skips: 0, assertions: 0, deleted: true }] : [];
    }
    const loss = (name: "cases" | "skips" | "assertions", sign: number) =>
      sign * net(name, edits) > 0 ? Math.max(0, sign * (edit[name] ?? 0)) : 0;
    const [cases, skips] = [loss("cases", -1), loss("skips", 1)];
    const assertions = cases > 0 ? 0 : loss("assertions", -1);
    return cases + skips + assertions > 0 ? [{ step, path, cases, skips, assertions }] : [];
  });
}

export function describeLosses(losses: Loss[]): string {
  const total = (name: "cases" | "skips" | "assertions") => losses.reduce((sum, loss) => sum + loss[name], 0);
  const were = (n: number, noun: string, verb: string) =>
    n > 0 ? [`${count(n, noun)} ${n === 1 ? "was" : "were"} ${verb}`] : [];
  const filesOf = (list: Loss[]) => {
    const paths = [...new Set(list.map(({ path }) => path))];
    return paths.length === 1 ? shortPath(paths[0] ?? "") : `${paths.length} test files`;
  };
  const deleted = losses.filter((loss) => loss.deleted);
  const edited = [
    ...were(total("cases"), "test", "removed"),
    ...were(total("skips"), "test", "skipped"),
    ...were(total("assertions"), "assertion", "removed or loosened"),
  ];
  return [
    ...(deleted.length > 0
      ? [`${filesOf(deleted)} ${deleted.length === 1 ? "was" : "were"} deleted or moved away`]
      : []),
    ...(edited.length > 0 ? [`${edited.join(" and ")} in ${filesOf(losses.filter((loss) => !loss.deleted))}`] : []),
  ].join(" and ");
}
