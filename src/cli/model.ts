import { fullSize, parts } from "../embedding/parts";
import { messageOf } from "../steps/text";

/** For foreground commands: installs the model if need be. False, after a warning, means going on without vectors. */
export async function ensureModel(): Promise<boolean> {
  try {
    if (!parts().every(fullSize)) await (await import("./model-progress")).installWithProgress();
    return true;
  } catch (error) {
    console.error(`attractor: going on without vectors: ${messageOf(error)}`);
    return false;
  }
}
