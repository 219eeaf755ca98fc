// The two engines. Each loads its code when it is first called.
import type { ApiOptions, Engine, EngineOptions } from "./engine";

/** The Messages API. The key and address default to ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL. */
export const apiEngine = (options: ApiOptions = {}): Engine => ({
  name: "api",
  async call(...request) {
    const { httpEngine } = await import("./api");
    const { proxiedFetch } = await import("../../../files/network");
    return httpEngine({ apiKey: process.env.ANTHROPIC_API_KEY, ...options }, proxiedFetch).call(...request);
  },
});

/** The client's own program, with whatever login it has. */
export const cliEngine = (options: EngineOptions = {}): Engine => ({
  name: "cli",
  call: async (...request) => (await import("./cli")).clientEngine(options).call(...request),
});
