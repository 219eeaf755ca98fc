// A lock for work that can take minutes. Its age says little: a slow disk or a stopped process delays any heartbeat, and
// whoever took the lock over would prune the files that its holder had just copied. So it lasts as long as its holder.
import { randomUUID } from "node:crypto";
import { readlinkSync, rmSync, statSync, utimesSync } from "node:fs";
import { hostname, uptime } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod/mini";
import { readText } from "../files/files";
import { isRunning } from "../files/processes";
import { updateStored } from "../files/stored-file";

const holderSchema = z.object({
  token: z.string(),
  pid: z.number(),
  /** Where that pid has a meaning. */
  host: z.string(),
  /** On Linux, this tells the holder from a later process with its pid. */
  startedAt: z.optional(z.string()),
});
type Holder = z.infer<typeof holderSchema>;
const HOLDER_FORMAT = { version: 1, schema: holderSchema };

const PATIENCE_MS = 90_000;
const HEARTBEAT_MS = 2000;
/** For a holder in another container or on another machine, of which only the heartbeat shows. */
const UNSEEN_HOLDER_MS = 80_000;
/** For a running process that may merely have been given the holder's pid. */
const UNPROVEN_HOLDER_MS = 30 * 60_000;

/** Runs `work` while holding the lock file at `path`. */
export async function withLock<R>(path: string, work: () => Promise<R>): Promise<R> {
  const me = { token: randomUUID(), pid: process.pid, host: thisHost(), startedAt: startOf(process.pid) };
  const claim = (holder?: Holder) => (holder && isAtWork(holder, path) ? undefined : me);
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const holder = await updateStored(path, HOLDER_FORMAT, claim);
    if (holder?.token === me.token) break;
    if (Date.now() > deadline) throw new Error(`process ${holder?.pid} is still working on this project's checkpoints`);
    await sleep(100);
  }
  const heartbeat = setInterval(() => attempt(() => utimesSync(path, new Date(), new Date())), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    if (readText(path)?.includes(me.token)) rmSync(path, { force: true });
  }
}

function isAtWork({ pid, host, startedAt }: Holder, path: string): boolean {
  const silentFor = Math.abs(Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0));
  if (host !== thisHost()) return silentFor < UNSEEN_HOLDER_MS;
  if (startedAt) return startOf(pid) === startedAt;
  return isRunning(pid) && silentFor < Math.min(UNPROVEN_HOLDER_MS, uptime() * 1000);
}

/** A sandbox shares the machine's name, but numbers its processes afresh. */
const thisHost = () => `${hostname()} ${attempt(() => readlinkSync("/proc/self/ns/pid")) ?? ""}`;

/** Undefined without /proc, and for a process that has ended, even if nothing has reaped it. */
function startOf(pid: number): string | undefined {
  const stat = attempt(() => readText(`/proc/${pid}/stat`));
  // After the program's name come its state and, 19 fields on, its start time.
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields?.[0] === "Z" ? undefined : fields?.[19];
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
