// The client's own program as an engine.
import { CLIENTS } from "../../../clients/clients";
import { ENGINE_DEFAULTS, type Engine, type EngineOptions, finishedText, statusFailure, timedOut } from "./engine";

export function clientEngine(options: EngineOptions = {}): Engine {
  const { timeoutMs, maxRetries } = { ...ENGINE_DEFAULTS, ...options };
  return {
    name: "cli",
    async call(system, user, model, maxTokens) {
      const complete = CLIENTS.find((client) => client.complete)?.complete;
      if (!complete) throw new Error("no client can answer a prompt");
      const signal = AbortSignal.timeout(timeoutMs);
      const request = { system, user, model, maxTokens, maxRetries, signal };
      const { text, stopReason, failure } = await complete(request).catch((error: unknown) => {
        throw signal.aborted ? timedOut(timeoutMs) : error;
      });
      if (failure?.status) throw statusFailure(failure.status, failure.message);
      // A refusal and a cut-off reply are failures to the client too, and have better names.
      const reply = finishedText(text || (failure?.message ?? ""), stopReason);
      if (failure) throw new Error(failure.message);
      return reply;
    },
  };
}
