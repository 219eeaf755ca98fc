// Gives every test an empty home, so that nothing can touch the developer's own store or client.
import { join } from "node:path";
import { beforeEach } from "vitest";
import { ROOT, scratchDir } from "./scratch";

function isolate() {
  for (const name of Object.keys(process.env)) {
    if (/^(ATTRACTOR|CLAUDE|ANTHROPIC|CODEX|OPENAI)/.test(name)) delete process.env[name];
  }
  const home = scratchDir();
  Object.assign(process.env, {
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: join(home, ".claude"),
    // Filled once by scripts/setup.mjs, and shared because it is large.
    ATTRACTORFLOW_CACHE: join(ROOT, ".cache"),
  });
}

isolate();
beforeEach(isolate);
