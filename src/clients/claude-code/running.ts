// The Claude Code clients that are running. Each keeps a file, sessions/<pid>.json, that says what it is doing.
// The client does not document these files, so callers must also work without them.
import { join } from "node:path";
import * as z from "zod/mini";
import { listDir, readText } from "../../files/files";
import { isRunning } from "../../files/processes";
import { clientDir } from "./environment";

const clientSchema = z.object({
  pid: z.number(),
  sessionId: z.string(),
  cwd: z.string(),
  status: z.optional(z.string()),
});

export type Client = z.infer<typeof clientSchema>;

export const clientsDir = (): string => join(clientDir(), "sessions");

export function runningClient(pid: number): Client | undefined {
  try {
    return isRunning(pid)
      ? clientSchema.parse(JSON.parse(readText(join(clientsDir(), `${pid}.json`)) ?? ""))
      : undefined;
  } catch {
    return undefined;
  }
}

export const runningClients = (): Client[] =>
  listDir(clientsDir()).flatMap((name) => (/^\d+\.json$/.test(name) && runningClient(Number.parseInt(name, 10))) || []);
