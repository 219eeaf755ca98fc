/** Whether the client is running a job under `claude -p` or the SDK, with nobody at the keyboard. */
export const isHeadless = (): boolean => /^sdk|github-action/.test(process.env.CLAUDE_CODE_ENTRYPOINT ?? "");
