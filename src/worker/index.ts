// The Cloudflare Worker: a gate in front of one Durable Object, which holds the memory.
import { Hono } from "hono";
import { httpEngine } from "../memory/proposers/engines/api";
import { modelProposer } from "../memory/proposers/model-proposer";
import { storeService } from "../memory/service/service";
import { MAX_BODY_BYTES, withinLimit } from "./body";
import { gate } from "./gate";
import { routes } from "./routes";
import type { Env, Storage } from "./runtime";
import { sqlStore } from "./sql-store";

const MODEL_TIMEOUT_MS = 60_000;

export class MemoryObject {
  private readonly app;

  constructor({ storage }: { storage: Storage }, env: Env) {
    const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseURL } = env;
    const engine = httpEngine({ apiKey, baseURL, timeoutMs: MODEL_TIMEOUT_MS });
    const proposer = modelProposer(
      engine,
      env.ATTRACTOR_UPDATE_MODEL || undefined,
      env.ATTRACTOR_SUMMARY_MODEL || undefined,
    );
    this.app = routes(storeService(sqlStore(storage), proposer));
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
