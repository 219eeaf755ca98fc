// Where the memory is: in the store, or at a Worker that the environment names.
import { join } from "node:path";
import { fileName, storeDir } from "../../files/paths";

export const memoryDir = (): string => join(storeDir(), "memory");
export const memoryPath = (): string => join(memoryDir(), "memory.json");
export const lessonsPath = (): string => join(memoryDir(), "lessons.json");
export const LESSONS_VERSION = 1;

/** Where release 0.1.0 kept traps, by the folder that their sessions began in. */
export const oldTrapsDir = (): string => join(storeDir(), "traps");
export const oldTrapsPath = (folder: string): string => join(oldTrapsDir(), `${fileName(folder)}.json`);

export const usesWorker = (): boolean => !!process.env.ATTRACTOR_API_URL?.trim();
