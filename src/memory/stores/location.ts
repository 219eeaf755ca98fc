// Where the memory is: in the store, or at a Worker that the environment names.
import { basename, join } from "node:path";
import { storeDir } from "../../files/paths";

export const memoryDir = (): string => join(storeDir(), "memory");
export const memoryPath = (): string => join(memoryDir(), "memory.json");

export const usesWorker = (): boolean => !!process.env.ATTRACTOR_API_URL?.trim();

/** The client's own worktrees count as the project that they are in. */
export const projectName = (folder: string): string =>
  basename(folder.replace(/[\\/]\.claude[\\/]worktrees[\\/].*/, ""));
