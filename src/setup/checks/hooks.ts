// Checks of an installed copy that are the same for every client. `root` is the copy, and `reinstall` the remedy.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { x } from "tinyexec";
import { readText } from "../../files/files";
import { safeLine } from "../../redaction/safe-line";
import { launch } from "../launcher";
import { pathProblem } from "../on-path";
import { withScratchStore } from "../scratch-store";
import { isStaged } from "../stage";
import { type Check, type Finding, fail, ok, REINSTALL, warn } from "./check";

/** More repetitions of one failure than any rule lets pass. */
const LOOP_STEPS = 8;
const FAILURE = "FAIL sum.test.js\nAssertionError: expected 3 to be 4\nTests: 1 failed";

/** Runs Node as the hooks in `root` would. */
function runNode(root: string, nodeArgs: string[], stdin = "", env = {}) {
  const { command, args } = launch(root, "command", ...nodeArgs);
  if (!existsSync(command)) throw new Error(`the hooks run on ${command}, which is missing. ${REINSTALL}`);
  return x(command, args, { stdin, timeout: 10_000, nodePath: false, nodeOptions: { env } });
}

export async function checkNode(root: string, reinstall = REINSTALL): Promise<Finding> {
  const { stdout } = await runNode(root, ["-p", "process.version + ' at ' + process.execPath"]);
  const found = stdout.trim();
  if (found.localeCompare("v20.19", "en", { numeric: true }) >= 0) return ok(found);
  if (!found) return fail("the hooks find no Node 20.19 or later", reinstall);
  return fail(`the hooks run on ${found}`, reinstall.replace(/\.$/, " with Node 20.19 or later."));
}

/** Plays a loop to the hook until it steers. `payload` is what the client would send for one failing run of the tests. */
export function checkSteering(
  root: string,
  script: string,
  payload: (id: string, command: string, output: string) => object,
  reinstall = REINSTALL,
): Promise<Finding> {
  return withScratchStore("doctor", async (store) => {
    const env = {
      ATTRACTORFLOW_HOME: store,
      ATTRACTORFLOW_MODE: "steer",
      ATTRACTORFLOW_MUTE: "",
      ATTRACTORFLOW_DISABLE_PERSISTENCE: "0",
    };
    for (let step = 1; step <= LOOP_STEPS; step++) {
      const stdin = JSON.stringify(payload(`${step}`, "npm test", FAILURE));
      const { exitCode, stdout, stderr } = await runNode(root, [join(root, "dist", script)], stdin, env);
      if (exitCode !== 0)
        return fail(`${script} crashed: ${safeLine(/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr, 200)}`, reinstall);
      if (stdout.includes("STUCK")) return ok(`the hook recorded a trial loop and steered at step ${step}`);
    }
    const logged = readText(join(store, "errors.log"))?.split("\t").at(-1);
    return fail(`the hook let a trial loop pass${logged ? `: ${logged.trim()}` : ""}`, reinstall);
  });
}

export const path: Check = () => {
  const problem = pathProblem();
  if (!problem) return ok("`attractor` is on the PATH");
  // Before an install, the folder that the remedy names does not exist.
  return warn(problem.detail, isStaged() ? problem.remedy : REINSTALL);
};
