// Runs the built program and hooks as real processes, in the test's scratch home.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./scratch";

export function run(command, args, { input = "", env = {}, cwd = process.env.HOME } = {}) {
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { cwd, env: { ...process.env, ...env } });
    const output = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name].setEncoding("utf8").on("data", (text) => {
        output[name] += text;
      });
    }
    child.on("error", reject).on("close", (code) => resolve({ code, ...output }));
    child.stdin.on("error", () => {}).end(input);
  });
}

export const attractor = (args, options) => run(process.execPath, [join(ROOT, "dist/cli.js"), ...args], options);

/** The JSON that a command prints. Throws if the command fails. */
export async function attractorJson(args, options) {
  const { code, stdout, stderr } = await attractor([...args, "--json"], options);
  if (code !== 0) throw new Error(`attractor ${args.join(" ")} exited with ${code}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Runs each script that hooks.json registers for the event, waiting for the async ones too. */
export function fireHooks(event, input, options) {
  const { hooks } = JSON.parse(readFileSync(join(ROOT, "hooks/hooks.json"), "utf8"));
  const scripts = hooks[event].flatMap((group) => group.hooks);
  const inCheckout = (arg) => arg.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, ROOT);
  return Promise.all(scripts.map(({ args }) => run(process.execPath, args.map(inCheckout), { ...options, input })));
}

/** What the event's blocking hook prints for a payload, parsed; undefined if it is silent. */
export async function hook(payload, options) {
  const results = await fireHooks(payload.hook_event_name, JSON.stringify(payload), options);
  const failed = results.find(({ code, stderr }) => code !== 0 || stderr);
  if (failed) throw new Error(`the hook exited with ${failed.code}: ${failed.stderr}`);
  const printed = results.map(({ stdout }) => stdout).join("");
  return printed ? JSON.parse(printed) : undefined;
}
