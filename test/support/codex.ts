// Runs the real Codex in the test's scratch home, against a scripted API.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { CODEX_BIN } from "../../scripts/test-codex.mjs";
import { listHooks } from "../../src/setup/codex/client";
import { codexConfig, responsesApi } from "./responses-api.mjs";
import { serve } from "./serve";
import { barePath, inHome, newMachine, write } from "./setup";

const PROGRAM = join(CODEX_BIN, "codex");

/** A new home in which Codex talks only to our API. `env` is for `attractor`, and has no other client on its PATH. */
export async function codexMachine() {
  if (!existsSync(PROGRAM)) throw new Error("Codex is not installed: run `node scripts/setup.mjs`");
  newMachine();
  const programs = barePath();
  symlinkSync(process.execPath, join(programs, "node"));
  const env = { PATH: [CODEX_BIN, programs, inHome(".local/bin")].join(delimiter) };
  const api = { answer: () => "Done." };
  write(inHome(".codex/config.toml"), codexConfig(await serve(responsesApi((request) => api.answer(request)))));

  /** Does what the user does under /hooks. */
  async function trustHooks() {
    for (const { key, currentHash } of await listHooks(PROGRAM, inHome())) {
      const record = `\n[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"\n`;
      appendFileSync(inHome(".codex/config.toml"), record);
    }
  }

  /**
   * `codex exec`. `turns` is a list or a function; each gets the request, and `kill` for the client.
   * Resolves to `{ code, stdout, stderr, sessionId, requests }`, with the text of each request.
   */
  async function exec(prompt, turns, { cwd, model = "gpt-5.5", sandbox = "danger-full-access", variables, args = [] }) {
    const { HOME, ATTRACTORFLOW_CACHE } = process.env;
    const child = spawn(PROGRAM, ["exec", "--skip-git-repo-check", "-s", sandbox, "-m", model, ...args, prompt], {
      cwd,
      env: { ...env, HOME, ATTRACTORFLOW_CACHE, SCRIPTED_KEY: "scripted", ...variables },
      stdio: ["ignore", "pipe", "pipe"],
      // In a group of its own, so that a signal reaches both npm's wrapper and the program.
      detached: true,
    });
    const kill = (signal) => process.kill(-child.pid, signal);
    onTestFinished(() => void (child.exitCode === null && child.signalCode === null && kill("SIGKILL")));
    const requests = [];
    api.answer = (request) => {
      const turn = Array.isArray(turns) ? turns[requests.length] : turns;
      requests.push(request.text);
      return typeof turn === "function" ? turn({ ...request, index: requests.length - 1, kill }) : turn;
    };
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
    return { code, stdout, stderr, requests, sessionId: /session id: (\S+)/.exec(stderr)?.[1] };
  }
  return { env, trustHooks, exec };
}
