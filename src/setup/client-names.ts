/** The clients of installers.ts, for `--help`, which must not wait for them to load. */
export const CLIENT_NAMES = ["claude-code", "codex"];
