import prettyMs from "pretty-ms";

/** Such as "5m ago", and never under a second. */
export const ago = (at: number): string => `${prettyMs(Math.max(1000, Date.now() - at), { compact: true })} ago`;
