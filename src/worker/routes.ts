// The HTTP face of a memory.
import { type Context, Hono } from "hono";
import * as z from "zod/mini";
import { contextBlock } from "../memory/context/block";
import { MAX_CHARS } from "../memory/rules/conversation";
import { reportOf } from "../memory/rules/measures";
import type { MemoryState } from "../memory/rules/state";
import { messagesSchema, seedSchema, seedsSchema, validate } from "../memory/service/input";
import { PROPOSER_FAILED } from "../memory/service/pipeline";
import type { MemoryService } from "../memory/service/service";
import { memorySchema } from "../memory/stores/format";
import { isBlank } from "../memory/stores/store";
import { safeLine } from "../redaction/safe-line";
import { fault } from "../text/errors";

const STATUS = { EINVALID: 400, ENOTFOUND: 404, ECONFLICT: 409, [PROPOSER_FAILED]: 502 } as const;

const force = z.optional(z.boolean());
const project = z.optional(z.string().check(z.maxLength(200)));
const vibes = z.array(z.string().check(z.maxLength(40))).check(z.maxLength(20));
const BODIES = {
  seed: z.object({ basins: seedsSchema, force }),
  push: z.object({ memory: memorySchema(), force }),
  summary: z.object({
    summary: z.string().check(z.maxLength(MAX_CHARS), z.regex(/\S/, "it is blank")),
    vibes: z._default(vibes, []),
    project,
  }),
  transcript: z.object({ messages: messagesSchema, project, since: z.optional(z.number()) }),
};
const contextQuery = z.object({
  maxChars: z.optional(z.string().check(z.regex(/^[1-9]\d{0,8}$/, "expected a whole number from 1"))),
  project,
});

async function bodyOf<T>(c: Context, schema: z.ZodMiniType<T>): Promise<T> {
  const json = await c.req.json().catch(() => Promise.reject(fault("EINVALID", "the body is not valid JSON")));
  return validate(schema, json, "the body");
}

const withState = (state: MemoryState) => ({ initialized: true, state: reportOf(state) });

/** `memory` is called for each request. */
export function routes(memory: () => MemoryService) {
  const api = new Hono()
    .get("/", async (c) => {
      const state = await memory().state();
      return c.json(isBlank(state) ? { initialized: false, message: "The memory is empty." } : withState(state));
    })
    .put("/", async (c) => {
      const body = await bodyOf(c, BODIES.push);
      return c.json(withState(await memory().replace(body.memory, body.force)));
    })
    .delete("/", async (c) => {
      await memory().forget();
      return c.json({ forgotten: true });
    })
    .get("/history", async (c) => c.json({ history: await memory().history() }))
    .get("/runs", async (c) => c.json({ runs: await memory().runs() }))
    .post("/seed", async (c) => {
      const body = await bodyOf(c, BODIES.seed);
      return c.json(withState(await memory().seed(body.basins, body.force)));
    })
    .post("/basins", async (c) => c.json(await memory().add(await bodyOf(c, seedSchema))))
    .delete("/basins/:id", async (c) => c.json(await memory().remove(c.req.param("id"))))
    .post("/ingest", async (c) => {
      const { summary, ...rest } = await bodyOf(c, BODIES.summary);
      return c.json(await memory().ingest({ messages: [{ role: "user", content: summary }], ...rest }));
    })
    .post("/ingest-transcript", async (c) => c.json(await memory().ingest(await bodyOf(c, BODIES.transcript))));

  return new Hono({ strict: false })
    .route("/api/attractor", api)
    .on("GET", ["/context", "/api/attractor/context"], async (c) => {
      const { maxChars, project } = validate(contextQuery, c.req.query(), "the query");
      const options = { maxChars: Number(maxChars) || undefined, projects: project ? [project] : undefined };
      return c.text(contextBlock(await memory().state(), options));
    })
    .notFound((c) => c.json({ error: "there is no such route" }, 404))
    .onError((error, c) => {
      const status = STATUS[(error as { code?: string }).code as keyof typeof STATUS] ?? 500;
      return c.json({ error: safeLine(error.message, 500) }, status);
    });
}
