import type { RequestListener, Server } from "node:http";

/**
 * A Colyseus endpoint never finishes a response that is larger than the socket's buffer, so our routes cannot be
 * endpoints. This replaces Colyseus's request listener with one that may pass requests on to it. Call it after `listen`.
 */
export function wrapRouter(http: Server, wrap: (router: RequestListener) => RequestListener): void {
  const [router] = http.listeners("request") as RequestListener[];
  http.off("request", router);
  http.on("request", wrap(router));
}
