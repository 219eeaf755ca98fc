import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    chaiConfig: { truncateThreshold: 400 },
    setupFiles: ["test/support/isolate.ts"],
    // Most tests start real processes, and some load the model or the client.
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
