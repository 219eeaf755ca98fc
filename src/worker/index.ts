// The Cloudflare Worker: a gate in front of one Durable Object, which holds the memory.
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { httpEngine } from "../memory/engines/api";
import { modelProposer } from "../memory/model-proposer";
import { storeService } from "../memory/service";
import { gate } from "./gate";
import { routes } from "./routes";
import type { Env, Storage } from "./runtime";
import { sqlStore } from "./sql-store";

const MAX_BODY_BYTES = 1024 * 1024;
const MODEL_TIMEOUT_MS = 60_000;

export class MemoryObject {
  private readonly app;

  constructor({ storage }: { storage: Storage }, env: Env) {
    const { ANTHROPIC_API_KEY: apiKey, ANTHROPIC_BASE_URL: baseURL } = env;
    const engine = httpEngine({ apiKey, baseURL, timeoutMs: MODEL_TIMEOUT_MS });
    const proposer = modelProposer(engine, env.ATTRACTOR_UPDATE_MODEL, env.ATTRACTOR_SUMMARY_MODEL);
    this.app = routes(storeService(sqlStore(storage), proposer));
  }

  fetch(request: Request) {
    return this.app.fetch(request);
  }
}

const tooLarge = `the body is over the limit of ${MAX_BODY_BYTES} bytes`;

export default new Hono<{ Bindings: Env }>()
  .use(gate)
  .use(bodyLimit({ maxSize: MAX_BODY_BYTES, onError: (c) => c.json({ error: tooLarge }, 413) }))
  .all("*", (c) => c.env.MEMORY.getByName("memory").fetch(c.req.raw));
