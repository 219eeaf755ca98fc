/** Whether the client was started for a job under `claude -p` or the SDK, with nobody at the keyboard. */
export const isHeadless = (entrypoint: unknown): boolean => /^sdk|github-action/.test(String(entrypoint));
