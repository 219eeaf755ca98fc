// Requests that heed HTTPS_PROXY, HTTP_PROXY and NO_PROXY, which Node's own fetch ignores.
import { EnvHttpProxyAgent, fetch, type RequestInit } from "undici";
import { isLoopback } from "../text/hosts";

let proxies: EnvHttpProxyAgent | undefined;

/** A proxy's loopback is not ours, and plain HTTP to it would show it the credentials, so loopback is reached directly. */
export const proxiedFetch = ((url: string | URL, request?: RequestInit) => {
  proxies ??= new EnvHttpProxyAgent();
  return fetch(url, { ...request, dispatcher: isLoopback(new URL(url)) ? undefined : proxies });
}) as unknown as typeof globalThis.fetch;
