// Fills the cache. A part is downloaded into a folder of this process's own, verified there and renamed into place,
// so installers need no lock and readers never see half of one.
import { lstatSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { onExit } from "signal-exit";
import { errorCode, listDir, makePrivateDir, removeIfEmpty } from "../files/files";
import { removeFiles } from "../files/own-files";
import { cacheDir } from "../files/paths";
import { isRunning } from "../files/processes";
import { redact } from "../redaction/redact";
import { messageOf, oneLine } from "../text/text";
import { intact } from "./checksum";
import type { Job, Source } from "./download";
import { demand } from "./load";
import { loadModel } from "./model";
import { filesIn, MODEL, type Part, parts, RUNTIME_VERSION, runtimePart, supported, weightsPart } from "./parts";
import { systemProblem } from "./system";
import { dot } from "./vector";

/** In bytes. A part's last report, and only that one, has `done` equal to `total`. */
export interface Progress {
  what: string;
  done: number;
  total: number;
}
type OnProgress = (progress: Progress) => void;

const IN_SCRATCH = /^(?:new|npm|damaged-\d|onnxruntime-\w+-[\d.]+\.tgz)$/;
const DISK_ERRORS = ["EACCES", "EDQUOT", "EEXIST", "ENOSPC", "ENOTDIR", "EPERM", "EROFS"];

/** Downloads whatever is missing or damaged. */
export async function installModel(onProgress: OnProgress = () => {}): Promise<void> {
  const wanted = [
    [weightsPart(), "hub"],
    [runtimePart(), "registry"],
  ] as const;
  for (const [part, name] of wanted) {
    if (intact(part)) continue;
    demandSystem();
    if (process.env.HF_HUB_OFFLINE === "1")
      throw new Error("the embedding model is not installed; run `attractor install` where HF_HUB_OFFLINE is not set");
    const stranger = filesIn(part.folder).find((file) => !part.isOwn(file));
    if (stranger)
      throw new Error(`${join(part.folder, stranger)} is not a file of ours; move it out of the model's folder`);
    const source = (await import("./download"))[name];
    try {
      await installPart(part, source, onProgress);
    } catch (error) {
      const advice = DISK_ERRORS.includes(errorCode(error) ?? "")
        ? `Make ${cacheDir()} writable, with 400 MB free, or set ATTRACTORFLOW_CACHE to another folder`
        : source.advice;
      // fetch says only "fetch failed", and keeps the reason in `cause`.
      const cause = (error as Error).cause ?? error;
      const reason = oneLine(redact(messageOf(cause) || String(errorCode(cause))), 300);
      throw new Error(`could not install the ${part.what}: ${reason}. ${advice}, then run \`attractor install\``);
    }
  }
}

function demandSystem(): void {
  const problem = systemProblem();
  if (problem) throw new Error(`the embedding model cannot run here: ${problem}`);
}

/** Verifies every file, and that the model tells a paraphrase from an unrelated sentence. Changes nothing. */
export async function checkModel(): Promise<{ ok: boolean; detail: string }> {
  try {
    if (supported()) demandSystem();
    demand(intact);
    const embed = await loadModel();
    const failing = await embed("the tests are failing");
    const margin = dot(failing, await embed("the test suite fails")) - dot(failing, await embed("a bowl of soup"));
    if (!(margin > 0.3)) throw new Error("the embedding model is intact, but gives wrong vectors on this machine");
    return { ok: true, detail: `${MODEL}, ${failing.length} dimensions, on ONNX Runtime ${RUNTIME_VERSION}` };
  } catch (error) {
    return { ok: false, detail: messageOf(error) };
  }
}

async function installPart(part: Part, source: Source, onProgress: OnProgress): Promise<void> {
  makePrivateDir(cacheDir());
  removeAbandoned();
  const scratch = mkdtempSync(join(cacheDir(), `download-${process.pid}-`));
  const controller = new AbortController();
  const cleanUp = () => {
    controller.abort();
    remove(scratch);
  };
  const forget = onExit(cleanUp);
  try {
    const job = { into: join(scratch, "new"), scratch, signal: controller.signal };
    const report = (done: number) => onProgress({ what: part.what, done, total: source.total });
    await downloadWatched(source, job, report);
    if (!intact({ ...part, folder: job.into })) throw new Error("the download does not match its checksum");
    moveIntoPlace(job, part);
    report(source.total);
  } finally {
    forget();
    cleanUp();
  }
}

/** Watches the files grow, which is the only sign of progress that npm gives. */
async function downloadWatched(source: Source, job: Job, report: (done: number) => void): Promise<void> {
  const patience = Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) > 0 ? Number(process.env.HF_HUB_DOWNLOAD_TIMEOUT) : 30;
  const stall = new AbortController();
  let received = 0;
  let changedAt = Date.now();
  report(0);
  const timer = setInterval(() => {
    const now = source.received(job);
    if (now !== received) changedAt = Date.now();
    else if (Date.now() - changedAt > patience * 1000) stall.abort();
    received = now;
    report(Math.min(received, source.total - 1));
  }, 100);
  try {
    await source.download({ ...job, signal: AbortSignal.any([job.signal, stall.signal]) });
  } catch (error) {
    throw stall.signal.aborted ? new Error(`nothing arrived for ${patience} s`) : error;
  } finally {
    clearInterval(timer);
  }
}

function moveIntoPlace({ into, scratch }: Job, part: Part): void {
  // Another installer may have finished first, or may do so between any two of these lines.
  for (let attempt = 1; !intact(part); attempt++) {
    try {
      try {
        renameSync(part.folder, join(scratch, `damaged-${attempt}`));
      } catch (error) {
        if (errorCode(error) !== "ENOENT") throw error;
      }
      renameSync(into, part.folder);
      return;
    } catch (error) {
      if (attempt === 3) throw error;
    }
  }
}

/** Removes what installers that were killed outright have left. */
function removeAbandoned(): void {
  for (const name of listDir(cacheDir())) {
    const owner = /^download-(\d+)-\w{6}$/.exec(name)?.[1];
    const folder = join(cacheDir(), name);
    if (!owner || isRunning(Number(owner)) || !lstatSync(folder, { throwIfNoEntry: false })?.isDirectory()) continue;
    if (listDir(folder).every((entry) => IN_SCRATCH.test(entry))) remove(folder);
  }
}

/** Deletes the model's own files from the cache, which may hold other things too. */
export function removeModel(): void {
  removeAbandoned();
  for (const { folder, isOwn } of supported() ? parts() : [weightsPart()]) {
    // A link leads to a copy that the user keeps elsewhere.
    if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) continue;
    const files = filesIn(folder).filter(isOwn);
    removeFiles(
      files.map((file) => join(folder, file)),
      folder,
    );
  }
  removeIfEmpty(cacheDir());
}

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // Windows keeps a file that is in use. It must not hide the real outcome, and the next download removes it.
  }
}
