import type { IncomingMessage } from "node:http";

/**
 * Colyseus reads a body of any size, and prints a stack if it is cut off. So it gets a request only once the body is
 * whole. Listening for the data would take it from Colyseus, so it is counted in `push`, where Node's parser adds it to
 * the request's buffer.
 */
export function holdBody(
  request: IncomingMessage,
  maxBytes: number,
  { onWhole, onTooLarge }: { onWhole(): void; onTooLarge(): void },
): void {
  const push = request.push.bind(request);
  let size = 0;
  // Always returns true: false would pause the socket, and nothing reads the body until it is whole.
  request.push = (chunk: Buffer | null) => {
    if (size > maxBytes) return true;
    size += chunk?.length ?? 0;
    if (size > maxBytes) onTooLarge();
    else push(chunk);
    if (chunk === null) onWhole();
    return true;
  };
}
