// The memory at the Worker that ATTRACTOR_API_URL names.
import * as z from "zod/mini";
import { safeLine } from "../../redaction/safe-line";
import { isLoopback } from "../../text/hosts";
import { messageOf } from "../../text/text";
import { excerpt, safely, withKeys } from "../rules/conversation";
import { emptyState } from "../rules/state";
import { historySchema, runsSchema, stateSchema } from "../stores/format";
import { noSuchBasin } from "./input";
import type { IngestResult } from "./pipeline";
import { type MemoryService, WORKER_INGEST_MS } from "./service";

const TIMEOUT_MS = 5000;
/** The Worker gives up first, so that its answer can say why. */
const INGEST_TIMEOUT_MS = WORKER_INGEST_MS + 20_000;
/** Few enough to fit the Worker's limit on a body. */
const MAX_SENT_MESSAGES = 8000;

function workerAddress(): { base: string; token: string } {
  const given = process.env.ATTRACTOR_API_URL?.trim() ?? "";
  const token = process.env.ATTRACTOR_TOKEN?.trim();
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (url?.protocol !== "https:" && !(url?.protocol === "http:" && isLoopback(url))) {
    throw new Error("ATTRACTOR_API_URL must be an https:// address; plain HTTP is allowed only to loopback");
  }
  if (!token) throw new Error("ATTRACTOR_API_URL is set, but ATTRACTOR_TOKEN is not");
  if (/[^ -~]/.test(token)) throw new Error("ATTRACTOR_TOKEN must be printable ASCII");
  return { base: url.origin + url.pathname.replace(/(?:\/api\/attractor)?\/*$/, ""), token };
}

export function remoteService(): MemoryService {
  const { base, token } = workerAddress();

  async function ask<T>(route: string, schema: z.ZodMiniType<T>, body?: object, timeoutMs = TIMEOUT_MS): Promise<T> {
    const [method, path = ""] = route.split(" ");
    const problem = (what: string) =>
      new Error(`the Worker at ${base} ${safeLine(what.replaceAll(token, "[redacted]"), 600)}`);
    const { proxiedFetch } = await import("../../files/network");
    const signal = AbortSignal.timeout(timeoutMs);
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    let response: Response;
    let answer: unknown;
    try {
      // A redirect could lead to plain HTTP, or hand the conversation to another host.
      const request = { method, headers, signal, redirect: "manual", body: body && JSON.stringify(body) } as const;
      response = await proxiedFetch(`${base}/api/attractor${path}`, request);
      answer = await response.json().catch(() => signal.throwIfAborted());
    } catch (error) {
      if (signal.aborted) throw problem(`did not answer within ${timeoutMs / 1000} s`);
      const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
      throw problem(`cannot be reached: ${cause?.code ?? messageOf(cause ?? error)}`);
    }
    const said = z.object({ error: z.string() }).safeParse(answer).data?.error;
    if (!response.ok) throw problem(`answered ${response.status}: ${said ?? response.statusText}`);
    const parsed = schema.safeParse(answer);
    if (!parsed.success) throw problem("gave an answer that is not an AttractorFlow memory's");
    return parsed.data;
  }

  const withState = z.object({ state: stateSchema });
  return {
    async state() {
      const answer = await ask("GET", z.union([withState, z.object({ initialized: z.literal(false) })]));
      return "state" in answer ? answer.state : emptyState();
    },
    history: async () => (await ask("GET /history", z.object({ history: historySchema() }))).history,
    runs: async () => (await ask("GET /runs", z.object({ runs: runsSchema() }))).runs,
    seed: async (basins, force) => (await ask("POST /seed", withState, { basins, force })).state,
    // The clusters are the local proposer's, which the Worker does not have.
    replace: async (memory, force) =>
      (await ask("PUT", withState, { memory: { ...memory, clusters: [] }, force })).state,
    add: (basin) => ask("POST /basins", z.object({ basin_id: z.string(), total_basins: z.number() }), basin),
    async remove(id) {
      // A URL resolves dots however they are encoded, and ".." would be the route that deletes everything.
      if (/^\.{0,2}$/.test(id)) throw noSuchBasin(id);
      const removal = z.object({ removed: z.string(), remaining_basins: z.number() });
      return ask(`DELETE /basins/${encodeURIComponent(id)}`, removal);
    },
    async forget() {
      await ask("DELETE", z.object({ forgotten: z.literal(true) }));
    },
    async ingest(conversation) {
      if (conversation.messages.length === 0) return { applied: false, reason: "nothing to learn" };
      // The keys are made before anything is cut, so that the Worker knows a resumed conversation by them.
      const keyed = withKeys(conversation.messages).slice(-MAX_SENT_MESSAGES);
      const held = keyed.map(({ files: _, ...message }) =>
        (message.at ?? 0) < (conversation.since ?? 0) ? { ...message, content: "" } : message,
      );
      const result = z.looseObject({ applied: z.boolean() }) as unknown as z.ZodMiniType<IngestResult>;
      return ask(
        "POST /ingest-transcript",
        result,
        safely({ ...conversation, title: undefined }, excerpt(held)),
        INGEST_TIMEOUT_MS,
      );
    },
  };
}
