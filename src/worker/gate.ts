// Lets a request through only with the secret as its bearer token.
import type { MiddlewareHandler } from "hono";
import type { Env } from "./runtime";

/** With equal lengths, takes as long wherever the first difference is. */
export function isSameToken(given: string, secret: string): boolean {
  const [a, b] = [new TextEncoder().encode(given), new TextEncoder().encode(secret)];
  if (a.length !== b.length) return false;
  return a.reduce((difference, byte, i) => difference | (byte ^ (b[i] ?? 0)), 0) === 0;
}

export const gate: MiddlewareHandler<{ Bindings: Env }> = async (c, next) => {
  const secret = c.env.ATTRACTOR_TOKEN?.trim();
  if (!secret) return c.json({ error: "the ATTRACTOR_TOKEN secret is not set, so every request is refused" }, 500);
  const given = /^Bearer +(.+)$/i.exec(c.req.header("authorization") ?? "")?.[1] ?? "";
  if (isSameToken(given, secret)) return next();
  return c.json({ error: "the bearer token is missing or wrong" }, 401, { "www-authenticate": "Bearer" });
};
