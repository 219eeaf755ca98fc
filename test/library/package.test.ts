// The built package, in a project that has nothing else installed.
import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put } from "../support/repo";
import { run } from "../support/run";
import { ROOT, scratchDir } from "../support/scratch";

const cwd = scratchDir();
for (const name of ["package.json", "dist"]) {
  cpSync(join(ROOT, name), join(cwd, "node_modules/attractorflow", name), { recursive: true });
}

test.each([
  ["use.mjs", 'import { createMonitor } from "attractorflow";'],
  ["use.cjs", 'const { createMonitor } = require("attractorflow");'],
])("%s runs", async (file, loading) => {
  const body = `const monitor = createMonitor();
    for (let i = 0; i < 4; i++) monitor.recordState("Retrying the build");
    monitor.getTrajectory().then(({ points }) => process.stdout.write(points.at(-1).regime));`;
  put(cwd, { [file]: loading + body });
  expect(await run(process.execPath, [file], { cwd })).toEqual({ code: 0, stdout: "STUCK", stderr: "" });
});

test.each(["nodenext", "preserve"])("its declarations check, and are not `any`, with module %s", async (module) => {
  const source = `import { createMonitor, emptyState, listCheckpoints, type Regime, replay } from "attractorflow";
    export async function use() {
      const monitor = createMonitor({ mode: "halt" });
      const regime: Regime = (await monitor.toolCalls([{ tool: "bash", output: "" }])).regime;
      const lambda: number | null = (await monitor.getLyapunov()).lambda;
      // @ts-expect-error
      const action: number = (await monitor.getRegime()).action;
      // @ts-expect-error
      const kind: number = (await listCheckpoints())[0].kind;
      // @ts-expect-error
      const basins: number = ({} as ReturnType<typeof emptyState>).basins;
      return [regime, lambda, action, kind, basins, (await replay("x"))[0].steers];
    }`;
  const compilerOptions = { module, strict: true, noEmit: true, types: [], skipLibCheck: false };
  put(cwd, { "a.mts": source, "b.cts": source, "tsconfig.json": JSON.stringify({ compilerOptions }) });
  const checked = await run(process.execPath, [join(ROOT, "node_modules/typescript/bin/tsc")], { cwd });
  expect(checked).toMatchObject({ code: 0, stdout: "" });
});
