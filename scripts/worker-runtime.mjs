// Cloudflare's Workers runtime, on loopback. It is too large to be a dev dependency, so it is fetched when first used.
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { npmInstall, ROOT, readJson } from "./checkout.mjs";

/** The last that runs on Node 20. */
const MINIFLARE_VERSION = "4.20260426.0";
const PASSED_ON = /^(ATTRACTOR_(TOKEN|UPDATE_MODEL|SUMMARY_MODEL)|ANTHROPIC_(API_KEY|BASE_URL))$/;

const folder = join(ROOT, ".cache/worker-runtime");

export function installWorkerRuntime() {
  // npm writes this record last, so an interrupted installation has none.
  const record = readJson(join(folder, "node_modules/.package-lock.json"));
  if (record?.packages["node_modules/miniflare"]?.version === MINIFLARE_VERSION) return;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), "{}\n");
  npmInstall("the Workers runtime", `miniflare@${MINIFLARE_VERSION}`, folder);
}

/** Runs `script` as wrangler.json describes, with its state in `data`. Resolves to `{ url, stop }`. */
export async function startWorker({ script, port, data, env }) {
  const { Miniflare } = createRequire(join(folder, "package.json"))("miniflare");
  const { name, compatibility_date, durable_objects } = readJson(join(ROOT, "wrangler.json"));
  const objects = durable_objects.bindings.map(({ name, class_name }) => [
    name,
    { className: class_name, useSQLite: true },
  ]);
  const runtime = new Miniflare({
    name,
    modules: [{ type: "ESModule", path: "worker.mjs", contents: script }],
    compatibilityDate: compatibility_date,
    durableObjects: Object.fromEntries(objects),
    durableObjectsPersist: data,
    bindings: Object.fromEntries(Object.entries(env).filter(([name, value]) => PASSED_ON.test(name) && value)),
    host: "127.0.0.1",
    port,
    // Otherwise it asks Cloudflare where this machine is.
    cf: false,
  });
  try {
    return { url: (await runtime.ready).origin, stop: () => runtime.dispose() };
  } catch (error) {
    await runtime.dispose().catch(() => {});
    throw error;
  }
}
