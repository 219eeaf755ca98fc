import { version } from "../../../package.json";
import { lookForProgram } from "../../clients/claude-code/program";
import { projectRoot } from "../installation";
import type { Installer, InstallOptions, Plan } from "../installer";
import { client, hooksAllowed, node, plugin, steering } from "./checks";
import { checkClient } from "./client";
import { runsFromRelease, userChoseRelease } from "./marketplace";
import {
  isEnabledByTeam,
  newRegistration,
  register,
  statusLineCommand,
  statusLineOwner,
  unrecordedRegistrations,
  unregister,
} from "./register";

export const claudeCodeInstaller: Installer = {
  name: "claude-code",
  isPresent: () => !!lookForProgram(),
  plan,
  checks: { client, plugin, hooks: hooksAllowed, node, steering },
  unrecorded: unrecordedRegistrations,
  async unregister(registration, others) {
    await unregister(registration, !others.some(({ configDir }) => configDir === registration.configDir));
    return [`Removed the plugin from ${registration.file}.`];
  },
  leftovers: () =>
    isEnabledByTeam()
      ? ["This project's .claude/settings.json is not ours to edit, and still turns the plugin on here."]
      : [],
};

async function plan(options: InstallOptions): Promise<Plan> {
  const clientVersion = await checkClient();
  const registration = newRegistration(options.project ? projectRoot() : undefined);
  const withStatusLine = !!options.statusline && statusLineOwner() === "none";
  const isFromMarketplace = runsFromRelease() || userChoseRelease();
  if (isFromMarketplace && options.mcp) {
    throw new Error(
      "a plugin from a marketplace has no MCP server; run `claude mcp add attractorflow -- attractor mcp`",
    );
  }
  const scope = registration.project ?? "all your projects";
  const summary = isFromMarketplace
    ? [`Claude Code ${clientVersion} runs AttractorFlow from its marketplace, so no second copy was added.`]
    : [
        `AttractorFlow ${version} is installed in Claude Code ${clientVersion}, for ${scope}.`,
        "New sessions load it; in an open one, run /reload-plugins.",
      ];
  return {
    registration,
    withMcp: isFromMarketplace ? false : options.mcp,
    register: () => register(registration, withStatusLine),
    checks: { plugin, hooks: hooksAllowed },
    notes: () => [...summary, statusLineNote(options.project)],
  };
}

function statusLineNote(forProject?: boolean): string {
  return {
    ours: "The status bar shows the regime.",
    other: `Your status line is unchanged. To add the regime to it, pipe its input to: ${statusLineCommand()}`,
    none: `To see the regime in the status bar, run \`attractor install${forProject ? " --project" : ""} --statusline\`.`,
  }[statusLineOwner()];
}
