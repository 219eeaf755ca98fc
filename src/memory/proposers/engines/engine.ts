// The seam between the memory and a language model, and the words in which both engines name a failure.

export interface Engine {
  name: string;
  /** The text of the model's whole reply. Rejects with an error that names the cause. */
  call(system: string, user: string, model: string, maxTokens: number): Promise<string>;
}

export interface EngineOptions {
  /** For one call with its retries. By default, four minutes. */
  timeoutMs?: number;
  /** After a rate limit or a server's error. By default, 2. */
  maxRetries?: number;
}

export interface ApiOptions extends EngineOptions {
  apiKey?: string;
  baseURL?: string;
}

export const ENGINE_DEFAULTS = { timeoutMs: 240_000, maxRetries: 2 };

export const timedOut = (timeoutMs: number) => new Error(`the model timed out after ${timeoutMs / 1000} s`);

export function statusFailure(status: number, detail: string): Error {
  const causes: Record<number, string> = {
    401: "the API did not accept the key or login",
    403: "the API did not allow the request",
    404: "the API does not know the model",
    429: "the API's rate limit was reached",
    529: "the API is overloaded",
  };
  return new Error(`${causes[status] ?? "the API failed"} (HTTP ${status}): ${detail}`);
}

/** Throws unless the model finished a reply with words in it. */
export function finishedText(text: string, stopReason: string | null | undefined): string {
  if (stopReason === "refusal") throw new Error("the model refused the request");
  if (stopReason === "max_tokens" || stopReason === "model_context_window_exceeded") {
    throw new Error("the model's reply was cut off at its token limit");
  }
  if (!text.trim()) throw new Error("the model's reply is empty");
  return text;
}
