import { existsSync } from "node:fs";
import { version } from "../../../package.json";
import { clientDir } from "../../clients/codex/environment";
import { readText } from "../../files/files";
import type { Registration } from "../installation";
import type { Installer, InstallOptions, Plan } from "../installer";
import { changeJsonFile } from "../json-file";
import { client, hooks, NO_HALT, node, steering, TRUST, trust } from "./checks";
import { findProgram } from "./client";
import {
  BUNDLE,
  hasHooksAfterOurs,
  hasOurHooks,
  hooksFile,
  keysOf,
  readHooksFile,
  withOurHooks,
  withoutOurHooks,
} from "./hooks-file";

const name = "codex";

const REFUSALS: Record<keyof InstallOptions, string> = {
  project:
    "a project's Codex hooks are committed, and ours hold paths of this machine; install without --project, then run `attractor mode off` and, here, `attractor mode steer --project`",
  statusline: "Codex's status bar cannot run a command, so there is no --statusline for it",
  mcp: "for the MCP server in Codex, run `codex mcp add attractorflow -- attractor mcp`",
};

export const codexInstaller: Installer = {
  name,
  isPresent: () => !!findProgram() || existsSync(clientDir()),
  plan,
  checks: { codex: client, "codex-hooks": hooks, "codex-trust": trust, "codex-node": node, "codex-steering": steering },
  unrecorded: () =>
    readText(hooksFile())?.includes(BUNDLE) ? [{ client: name, file: hooksFile(), keysBefore: null }] : [],
  async unregister(registration) {
    const { file } = registration;
    const before = readHooksFile(file);
    if (hasOurHooks(before)) await changeJsonFile(file, (settings) => withoutOurHooks(settings, registration));
    const moved =
      "Hooks of yours that came after them have moved up, so Codex may ask under /hooks to trust them again.";
    return [`Removed the hooks from ${file}.`, ...(hasHooksAfterOurs(before) ? [moved] : [])];
  },
};

async function plan(options: InstallOptions): Promise<Plan> {
  for (const [option, refusal] of Object.entries(REFUSALS))
    if (options[option as keyof InstallOptions]) throw new Error(refusal);
  const found = await client();
  const file = hooksFile();
  const settings = readHooksFile(file);
  const isNew = !hasOurHooks(settings);
  const theirs = isNew ? settings : withoutOurHooks(settings, { file, keysBefore: null });
  const registration: Registration = {
    client: name,
    file,
    keysBefore: theirs && existsSync(file) ? keysOf(theirs) : null,
  };
  return {
    registration,
    register: () => changeJsonFile(file, withOurHooks),
    checks: { codex: () => found, "codex-hooks": hooks },
    notes: () => [
      `AttractorFlow ${version} is installed in Codex, for all your projects.`,
      `${isNew ? "One step is left to you" : "If you have not done so yet"}: Codex skips hooks until you trust them. ${TRUST}`,
      "`attractor doctor` then shows whether it does.",
      NO_HALT,
    ],
  };
}
