import { loadModel } from "../embedding/model";
import { fullSize, parts } from "../embedding/parts";
import type { Embed } from "../embedding/vector";
import { messageOf } from "../text/text";

/** For foreground commands: installs the model if need be. False, after a warning, means going on without vectors. */
export async function ensureModel(): Promise<boolean> {
  try {
    if (!parts().every(fullSize)) await (await import("./model-progress")).installWithProgress();
    return true;
  } catch (error) {
    warnOfModel(error);
    return false;
  }
}

function warnOfModel(error: unknown): void {
  console.error(`attractor: going on without vectors: ${messageOf(error)}`);
}

/** As a monitor's `model`: fetches and loads it only once a vector is needed, and warns at most once. */
export function modelOnDemand(): () => Promise<Embed | undefined> {
  let loading: Promise<Embed | undefined> | undefined;
  const load = async () => ((await ensureModel()) ? loadModel() : undefined);
  return () => (loading ??= load().catch((error) => void warnOfModel(error)));
}
