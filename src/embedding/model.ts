// The way in to the embedding model. Hooks import this file, so everything heavy loads only when it is asked for.
import { existsSync } from "node:fs";
import { parts, supported } from "./parts";
import type { Embed } from "./vector";

// Each bundle has its own copy of this module, so the one model is kept where all of them can find it.
const LOADED = Symbol.for("attractorflow.model");
const shared = globalThis as { [LOADED]?: Promise<Embed> };

/** Only looks for the folders. `loadModel` finds out whether they work. */
export const modelInstalled = (): boolean => supported() && parts().every(({ folder }) => existsSync(folder));

/** Never uses the network. A failure is not remembered, so a call after an installation succeeds. */
export function loadModel(): Promise<Embed> {
  shared[LOADED] ??= import("./load")
    .then(({ load }) => load())
    .catch((error: unknown) => {
      shared[LOADED] = undefined;
      throw error;
    });
  return shared[LOADED];
}
