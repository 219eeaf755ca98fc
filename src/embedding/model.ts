// The way in to the embedding model. Hooks import this file, so everything heavy loads only when it is asked for.
import { existsSync } from "node:fs";
import { parts, supported } from "./parts";
import type { Embed } from "./vector";

/** Only looks for the folders. `loadModel` finds out whether they work. */
export const modelInstalled = (): boolean => supported() && parts().every(({ folder }) => existsSync(folder));

/** Never uses the network. A failure is not remembered, so a call after an installation succeeds. */
export const loadModel = async (): Promise<Embed> => (await import("./load")).loadOnce();
