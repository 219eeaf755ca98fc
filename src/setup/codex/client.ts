// Runs Codex's own program.
import { x } from "tinyexec";
import * as z from "zod/mini";
import { version } from "../../../package.json";
import { findPrograms } from "../../files/programs";
import { safeLine } from "../../redaction/safe-line";
import { NAME } from "../installation";

const TIMEOUT_MS = 30_000;

/** Codex's desktop app and editor extensions read the same hooks, and put no program on the PATH. */
export const findProgram = (): string | undefined => findPrograms("codex")[0];

export async function versionOf(program: string): Promise<string> {
  const { stdout, stderr } = await x(program, ["--version"], { timeout: TIMEOUT_MS, nodePath: false });
  const found = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
  if (found) return found;
  throw new Error(`\`codex --version\` printed no version, but "${safeLine(stdout || stderr, 120)}"`);
}

const hookSchema = z.object({
  key: z.string(),
  command: z.optional(z.unknown()),
  enabled: z.boolean(),
  trustStatus: z.string(),
  currentHash: z.optional(z.string()),
});
const answerSchema = z.object({ result: z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) }) });

/** The hooks that Codex would consider in this folder, with its own view of their trust. */
export async function listHooks(program: string, folder: string): Promise<z.infer<typeof hookSchema>[]> {
  // Those two features would use the network as the server starts.
  const args = ["app-server", "--disable", "plugins", "--disable", "apps"];
  const server = x(program, args, {
    timeout: TIMEOUT_MS,
    nodePath: false,
    nodeOptions: { stdio: ["pipe", "pipe", "ignore"] },
  });
  const input = server.process?.stdin?.on("error", () => {});
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: NAME, version } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [folder] } },
  ];
  for (const request of requests) input?.write(`${JSON.stringify(request)}\n`);
  let answer: unknown;
  for await (const line of server) {
    const message = line.startsWith("{") ? JSON.parse(line) : {};
    if (message.id !== 2) continue;
    answer = message;
    // The server exits at the end of its input.
    input?.end();
  }
  const parsed = answerSchema.safeParse(answer).data;
  if (!parsed) throw new Error("`codex app-server` did not list its hooks");
  return parsed.result.data.flatMap(({ hooks }) => hooks);
}
