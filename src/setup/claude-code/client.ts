// Runs Claude Code's own program.
import { homedir } from "node:os";
import { parse } from "node:path";
import { x } from "tinyexec";
import { findProgram } from "../../clients/claude-code/program";
import { safeLine } from "../../redaction/safe-line";
import type { Registration } from "../installation";

/** The first with hooks in the exec form. PostToolBatch and a hook's `if` are older. .ci/run tests with it. */
const OLDEST_CLIENT = "2.1.139";

type Where = Pick<Registration, "project" | "configDir">;

/** Throws, with the remedy, if there is no client or it is too old. */
export async function checkClient(): Promise<string> {
  const printed = await runClient(["--version"], { configDir: process.env.CLAUDE_CONFIG_DIR });
  const version = /\d+\.\d+\.\d+/.exec(printed)?.[0];
  if (!version) throw new Error(`\`claude --version\` printed no version, but "${safeLine(printed, 80)}"`);
  if (version.localeCompare(OLDEST_CLIENT, "en", { numeric: true }) < 0) {
    throw new Error(
      `Claude Code ${version} is too old for our hooks, which need ${OLDEST_CLIENT}; run \`claude update\``,
    );
  }
  return version;
}

export async function runClient(args: string[], { project, configDir }: Where): Promise<string> {
  const { exitCode, stdout, stderr } = await x(findProgram(), args, {
    timeout: 60_000,
    nodePath: false,
    // Not in our own working folder, where the client would also edit the settings that a team has committed.
    nodeOptions: {
      cwd: project ?? parse(homedir()).root,
      env: { CLAUDE_CONFIG_DIR: configDir },
      stdio: ["ignore", "pipe", "pipe"],
    },
  });
  if (exitCode === 0) return stdout;
  throw new Error(`\`claude ${args.slice(0, 3).join(" ")}\` failed: ${safeLine(stderr || stdout, 400)}`);
}
