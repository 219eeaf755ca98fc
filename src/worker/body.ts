export const MAX_BODY_BYTES = 1024 * 1024;
/** A client that is answered while it is still sending sees a broken connection, so this much is read and dropped. */
const MAX_DRAINED_BYTES = 32 * MAX_BODY_BYTES;

/** The request with its body read, or undefined if that is over the limit. */
export async function withinLimit(request: Request): Promise<Request | undefined> {
  if (!request.body) return request;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.body) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
    if (size > MAX_DRAINED_BYTES) break;
  }
  return size > MAX_BODY_BYTES
    ? undefined
    : new Request(request.url, { method: request.method, body: new Blob(chunks) });
}
