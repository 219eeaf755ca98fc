// Puts the cached runtime under transformers, and says why when that cannot be done.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { messageOf, oneLine } from "../text/text";
import { fullSize, type Part, parts, runtimePart, weightsPart } from "./parts";
import type { Embed } from "./vector";

/** Where transformers looks, as it loads, for a runtime to use in place of its own. */
const RUNTIME = Symbol.for("onnxruntime");

// Many bundles hold a copy of model.ts, but they all import this one bundle, so a process has one model.
let loading: Promise<Embed> | undefined;

export function loadOnce(): Promise<Embed> {
  loading ??= load().catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function load(): Promise<Embed> {
  // Opening a native library that was cut short kills the process, past any `catch`.
  demand(fullSize);
  try {
    return await open();
  } catch (error) {
    demand((await import("./checksum")).intact);
    throw new Error(
      `the embedding model is intact, but does not run on this machine (${oneLine(messageOf(error), 200)}). ` +
        "Its runtime needs glibc 2.28 on Linux, macOS 14, or the Visual C++ Redistributable on Windows",
    );
  }
}

/** Throws unless every part passes the test. */
export function demand(sound: (part: Part) => boolean): void {
  const bad = parts().find((part) => !sound(part));
  if (!bad) return;
  const state = existsSync(bad.folder) ? "damaged" : "not installed";
  throw new Error(`the embedding model is ${state}; run \`attractor install\` (${bad.what}: ${bad.folder})`);
}

async function open(): Promise<Embed> {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  const runtime = createRequire(join(runtimePart().folder, "index.js"))("onnxruntime-node");
  Reflect.set(globalThis, RUNTIME, runtime);
  // Taken away again, because a program that uses our library may have a transformers of its own.
  const { openMiniLm } = await import("./minilm").finally(() => Reflect.deleteProperty(globalThis, RUNTIME));
  return openMiniLm(runtime, weightsPart().folder);
}
