import type { IncomingMessage } from "node:http";

const HOST = /^(?:[\w.-]+|\[[\da-f:.]+\])(?::\d{1,5})?$/i;

/**
 * Colyseus makes a URL of `X-Forwarded-Proto` and `Host` as they are, and never answers if it is not valid. This keeps
 * the first scheme of the list that a chain of proxies sends, and returns whether the two now make a URL.
 */
export function normalizeBaseUrl({ headers, httpVersion }: IncomingMessage): boolean {
  const scheme = String(headers["x-forwarded-proto"] ?? "")
    .split(",")[0]
    .trim()
    .toLowerCase();
  if ("x-forwarded-proto" in headers) headers["x-forwarded-proto"] = scheme;
  if (!/^(https?|wss?|)$/.test(scheme)) return false;
  // HTTP/1.0 needs no Host, and health checks often send none.
  if (headers.host === undefined) return httpVersion === "1.0";
  return HOST.test(headers.host) && URL.canParse(`http://${headers.host}`);
}
