// The links from Codex to our hooks.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { version } from "../../../package.json";
import { clientDir } from "../../clients/codex/environment";
import { packageDir } from "../../files/paths";
import { tolerantSettings } from "../../settings/settings";
import { count, messageOf } from "../../text/text";
import { type Check, fail, ok, warn } from "../checks/check";
import { checkNode, checkSteering } from "../checks/hooks";
import { projectRoot, stageDir } from "../installation";
import { isStaged, staleFiles } from "../stage";
import { findProgram, listHooks, versionOf } from "./client";
import { BUNDLE, hasOurHooks, hooksFile, isOurs, readHooksFile, withOurHooks } from "./hooks-file";

const REINSTALL = "Run `attractor install --client codex`.";
export const TRUST = "Start `codex`, and trust ours when it asks you to review its hooks, or later under /hooks.";
export const NO_HALT = "Codex lets no hook stop its agent, so there the mode `halt` only steers.";

/** The version that the tests run. */
const TESTED = "0.177.4";

const copyToTry = () => (isStaged() ? stageDir() : packageDir());

/** Throws, with the remedy, if there is no sign of Codex. */
export const client = async () => {
  const program = findProgram();
  if (!program && existsSync(clientDir()))
    return warn("`codex` is not on the PATH, so its version and its trust in our hooks are unknown");
  if (!program) throw new Error("Codex was not found; run `npm install -g @openai/codex`, or put `codex` on the PATH");
  const found = await versionOf(program);
  if (found.localeCompare(TESTED, "en", { numeric: true }) >= 0) return ok(`Codex ${found}`);
  return warn(`Codex ${found} is older than ${TESTED}, which our hooks are tested with`, "Update Codex.");
};

export const hooks: Check = () => {
  const settings = readHooksFile(hooksFile());
  if (!hasOurHooks(settings)) return fail(`not in ${hooksFile()}`, REINSTALL);
  if (!isStaged()) return fail(`not installed in ${stageDir()}`, REINSTALL);
  if (!isDeepStrictEqual(withOurHooks(settings), settings))
    return fail(`those in ${hooksFile()} are incomplete, changed, or for another store`, REINSTALL);
  const stale = staleFiles(stageDir());
  if (stale.length > 0)
    return warn(
      `stale: it differs from this program in ${count(stale.length, "file")}, such as ${stale[0]}`,
      REINSTALL,
    );
  return tolerantSettings().mode === "halt" ? warn(NO_HALT) : ok(`${version} in ${stageDir()}, run by ${hooksFile()}`);
};

export const trust: Check = async () => {
  const program = findProgram();
  if (!program || !hasOurHooks(readHooksFile(hooksFile()))) return [];
  const listed = await listHooks(program, projectRoot()).catch(messageOf);
  if (typeof listed === "string") return warn(`unknown: ${listed}`, TRUST);
  const ours = listed.filter(isOurs);
  if (ours.length === 0) {
    return fail(
      "Codex does not load our hooks",
      "Its `hooks` feature may be off in config.toml, or a policy may allow only managed hooks.",
    );
  }
  const skipped = ours.filter(({ enabled, trustStatus }) => !enabled || !/^(?:trusted|managed)$/.test(trustStatus));
  if (skipped.length === 0) return ok(`Codex trusts all ${ours.length} hooks`);
  return fail(`Codex skips ${skipped.length} of our ${ours.length} hooks, which are untrusted or turned off`, TRUST);
};

export const node: Check = () => checkNode(copyToTry(), REINSTALL);

const payload = (tool_use_id: string, command: string, tool_response: string) => ({
  hook_event_name: "PostToolUse",
  session_id: "doctor",
  tool_name: "Bash",
  tool_input: { command },
  tool_use_id,
  tool_response,
});

export const steering: Check = () => checkSteering(copyToTry(), BUNDLE, payload, REINSTALL);
