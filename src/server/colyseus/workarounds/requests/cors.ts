import { matchMaker } from "@colyseus/core";

/**
 * Colyseus answers a request that has no origin with a wildcard together with credentials, and never sends
 * `Vary: Origin`. The setting belongs to the whole process, so this returns a function that undoes it.
 */
export function replaceCorsHeaders(headersFor: (origin: string | null) => Record<string, string>): () => void {
  const { controller } = matchMaker;
  const original = controller.getCorsHeaders;
  controller.getCorsHeaders = (headers) => headersFor(headers.get("origin"));
  return () => {
    controller.getCorsHeaders = original;
  };
}
