// The Messages API, through the official SDK.
import Anthropic from "@anthropic-ai/sdk";
import { type ApiOptions, ENGINE_DEFAULTS, type Engine, finishedText, statusFailure, timedOut } from "./engine";

export function httpEngine(options: ApiOptions, fetch?: typeof globalThis.fetch): Engine {
  const { apiKey, baseURL, timeoutMs, maxRetries } = { ...ENGINE_DEFAULTS, ...options };
  return {
    name: "api",
    async call(system, user, model, maxTokens) {
      if (!apiKey) throw new Error("the API engine has no key: ANTHROPIC_API_KEY is not set");
      const client = new Anthropic({
        apiKey,
        authToken: null,
        baseURL,
        fetch,
        maxRetries,
        timeout: timeoutMs,
        logLevel: "off",
      });
      // The SDK's own timeout is for one attempt, and ends when the headers arrive.
      const signal = AbortSignal.timeout(timeoutMs);
      const message = await client.messages
        .create({ model, max_tokens: maxTokens, system, messages: [{ role: "user", content: user }] }, { signal })
        .catch((error) => {
          if (signal.aborted || error instanceof Anthropic.APIConnectionTimeoutError) throw timedOut(timeoutMs);
          // A proxy may quote the request in its answer.
          const detail = String(error.error?.error?.message ?? error.message).replaceAll(apiKey, "[redacted]");
          throw error.status ? statusFailure(error.status, detail) : new Error(`the API gave no answer: ${detail}`);
        });
      if (!Array.isArray(message?.content)) throw new Error("the API's answer is not a message");
      const text = message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
      return finishedText(text, message.stop_reason);
    },
  };
}
