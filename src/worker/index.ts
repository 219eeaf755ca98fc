// The Cloudflare Worker: a gate in front of one Durable Object, which holds the memory.
import { Hono } from "hono";
import { httpEngine } from "../memory/proposers/engines/api";
import { type Engine, timedOut } from "../memory/proposers/engines/engine";
import { modelProposer } from "../memory/proposers/model-proposer";
import type { Proposer } from "../memory/proposers/proposer";
import { storeService, WORKER_INGEST_MS } from "../memory/service/service";
import { MAX_BODY_BYTES, withinLimit } from "./body";
import { gate } from "./gate";
import { routes } from "./routes";
import type { Env, Storage } from "./runtime";
import { sqlStore } from "./sql-store";

/** Each call has what is left of the time. A consolidation that gets none is put off to the next ingest. */
function proposerUntil(deadline: number, env: Env): Proposer {
  const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseURL } = env;
  const engine: Engine = {
    name: "api",
    async call(...request) {
      const timeoutMs = deadline - Date.now();
      if (timeoutMs <= 0) throw timedOut(WORKER_INGEST_MS);
      return httpEngine({ apiKey, baseURL, timeoutMs }).call(...request);
    },
  };
  return modelProposer(engine, env.ATTRACTOR_UPDATE_MODEL || undefined, env.ATTRACTOR_SUMMARY_MODEL || undefined);
}

export class MemoryObject {
  private readonly app;

  constructor({ storage }: { storage: Storage }, env: Env) {
    const store = sqlStore(storage);
    this.app = routes(() => storeService(store, proposerUntil(Date.now() + WORKER_INGEST_MS, env)));
  }

  fetch(request: Request) {
    return this.app.fetch(request);
  }
}

export default new Hono<{ Bindings: Env }>().use(gate).all("*", async (c) => {
  const request = await withinLimit(c.req.raw);
  if (!request) return c.json({ error: `the body is over the limit of ${MAX_BODY_BYTES} bytes` }, 413);
  return c.env.MEMORY.getByName("memory").fetch(request);
});
