// Does one piece of work for each saved session, on every core, and gives the results in the sessions' order.
import { statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { setFlagsFromString } from "node:v8";
import { isMainThread, type MessagePort, parentPort, Worker, workerData } from "node:worker_threads";
import type { SessionFiles } from "../clients/saved";
import type { Embed, Vector } from "../embedding/vector";
import { messageOf } from "../text/text";

/** Resolves to undefined if there is no model. */
export type Model = () => Promise<Embed | undefined>;

/** Its options and its result cross threads, so they must be plain data. */
type Work<Options, Result> = (files: SessionFiles, options: Options, model: Model) => Promise<Result>;

export type Outcome<Result> = { files: SessionFiles } & ({ result: Result } | { error: string });

interface Extras {
  /** Loaded only by the main thread, which embeds for the others. */
  model?: Model;
  /** Told the share of all bytes that is done, from 0 to 1. */
  onProgress?: (share: number) => void;
  /** The caller's own work on the results takes about as long as this does, and needs a core. */
  isCallerBusy?: boolean;
}

interface Assignment<Options> {
  name: string;
  sessions: SessionFiles[];
  options: Options;
  /** Shared by all threads: the index of the next session that none has taken. */
  next: Int32Array;
  /** Shared too: how many results the caller has taken. */
  taken: Int32Array;
}

/** A finished session, or a text to embed. With no text, it asks whether there is a model. */
type Message<Result> = { index: number; outcome: Outcome<Result> } | { embed: string | null };
type Answer = { value?: Vector | boolean; error?: string };

/** A thread has to start and compile everything again, which less input does not pay for. */
const BYTES_PER_THREAD = 4_000_000;
/** Each thread has a heap of its own, and together they must stay small. */
const MAX_THREADS = 4;
/** Threads wait for a caller that is this many sessions behind, which frees a core for it and bounds the memory. */
const MAX_AHEAD = 48;
/** Nearly all that a thread makes is soon dropped, and costs nothing to collect if it never leaves the young heap. */
const YOUNG_MB_IN_ALL = 96;

/**
 * V8 optimises warm code on cores that it takes to be spare. With all of them busy, that took a quarter of the time, so
 * only hot code is worth it. The flag has a different name in each range of versions, and an unknown one prints an error.
 */
function optimiseLess(): void {
  const node = Number.parseInt(process.versions.node, 10);
  if (node === 20) setFlagsFromString("--interrupt-budget=2000000");
  else if (node >= 22 && node <= 24) setFlagsFromString("--invocation-count-for-turbofan=50000");
}

/**
 * Call this at the top level of a module. A thread loads the bundle that holds that module, and the same call then
 * sets it to work. So the bundle must do nothing else as it loads.
 */
export function onEveryCore<Options, Result>(name: string, work: Work<Options, Result>) {
  if (!isMainThread && parentPort && workerData?.name === name) void serve(parentPort, workerData, work);

  return async function* (
    sessions: SessionFiles[],
    options: Options,
    { model = async () => undefined, onProgress, isCallerBusy }: Extras = {},
  ): AsyncGenerator<Outcome<Result>> {
    const sizes = sessions.map(sizeOf);
    const total = sizes.reduce((sum, size) => sum + size, 0);
    let done = 0;
    const finished = (index: number) => {
      done += sizes[index] ?? 0;
      onProgress?.(done / total || 0);
    };
    const cores = Math.min(availableParallelism(), MAX_THREADS, sessions.length, Math.floor(total / BYTES_PER_THREAD));
    // More than two would only wait for a busy caller.
    const threads = isCallerBusy ? Math.min(cores - 1, 2) : cores;
    // Only the main thread has standard input.
    if (cores > 1 && sessions.every(({ path }) => path !== "-")) {
      const counter = () => new Int32Array(new SharedArrayBuffer(4));
      yield* inThreads<Result>(
        threads,
        { name, sessions, options, next: counter(), taken: counter() },
        model,
        finished,
      );
      return;
    }
    for (const [index, files] of sessions.entries()) {
      const outcome = await attempt(work, files, options, model);
      finished(index);
      yield outcome;
    }
  };
}

function sizeOf({ path, subagents }: SessionFiles): number {
  try {
    return [path, ...subagents].reduce((sum, file) => sum + statSync(file).size, 0);
  } catch {
    // It is reported when its turn comes.
    return 0;
  }
}

const attempt = <Options, Result>(work: Work<Options, Result>, files: SessionFiles, options: Options, model: Model) =>
  work(files, options, model).then<Outcome<Result>, Outcome<Result>>(
    (result) => ({ files, result }),
    (error) => ({ files, error: messageOf(error) }),
  );

async function* inThreads<Result>(
  threads: number,
  assignment: Assignment<unknown>,
  model: Model,
  finished: (index: number) => void,
): AsyncGenerator<Outcome<Result>> {
  optimiseLess();
  const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_MB_IN_ALL / threads };
  const outcomes = new Map<number, Outcome<Result>>();
  let failure: unknown;
  let wake = () => {};
  const workers = Array.from({ length: threads }, () => {
    const worker = new Worker(__filename, { workerData: assignment, resourceLimits });
    worker.on("message", async (message: Message<Result>) => {
      if ("embed" in message) return worker.postMessage(await answer(model, message.embed));
      outcomes.set(message.index, message.outcome);
      finished(message.index);
      wake();
    });
    return worker.on("error", (error) => {
      failure = error;
      wake();
    });
  });
  try {
    for (let index = 0; index < assignment.sessions.length; index++) {
      while (!outcomes.has(index) && !failure) await new Promise<void>((resolve) => (wake = resolve));
      const outcome = outcomes.get(index);
      if (!outcome) throw failure;
      outcomes.delete(index);
      Atomics.add(assignment.taken, 0, 1);
      Atomics.notify(assignment.taken, 0);
      yield outcome;
    }
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}

async function answer(model: Model, text: string | null): Promise<Answer> {
  try {
    const embed = await model();
    return { value: text === null ? embed !== undefined : await embed?.(text) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

async function serve<Options, Result>(port: MessagePort, assignment: Assignment<Options>, work: Work<Options, Result>) {
  // The rest of the bundle has yet to load.
  await Promise.resolve();
  const { sessions, options, next, taken } = assignment;
  // The work awaits each vector before it asks for another, so the next message is always the answer.
  const ask = (embed: string | null) =>
    new Promise<Answer["value"]>((resolve, reject) => {
      port.once("message", ({ value, error }: Answer) => (error ? reject(new Error(error)) : resolve(value)));
      port.postMessage({ embed });
    });
  const model: Model = async () => ((await ask(null)) ? (text) => ask(text) as Promise<Vector> : undefined);
  for (;;) {
    const index = Atomics.add(next, 0, 1);
    const files = sessions[index];
    if (!files) return;
    for (let done = 0; index - done > MAX_AHEAD; done = Atomics.load(taken, 0)) Atomics.wait(taken, 0, done);
    port.postMessage({ index, outcome: await attempt(work, files, options, model) });
  }
}
