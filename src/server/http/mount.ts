import type { RequestListener } from "node:http";
import type { Server } from "@colyseus/core";
import { httpServerOf } from "../colyseus/private/current-server.js";
import { wrapRouter } from "../colyseus/workarounds/requests/router.js";

/**
 * Answers the requests under `path` on a Colyseus server, before or after `listen`, and behind its guards if it has any.
 * The listener that `routes` makes sees URLs without `path`, and passes what is not its own to `next`.
 */
export async function mount(
  server: Server,
  path: string,
  routes: (next: RequestListener) => RequestListener,
): Promise<void> {
  const http = await httpServerOf(server);
  if (!http) throw new Error(`Serving ${path} needs a transport on Node's HTTP server, such as WebSocketTransport.`);
  const prefix = path.replace(/\/$/, "");
  const wrap = () => wrapRouter(http, (router) => under(prefix, routes, router));
  if (http.listening) wrap();
  // Colyseus adds its router in a later listener of the same event.
  else http.once("listening", () => process.nextTick(wrap));
}

/** Gives the requests under `prefix` to `routes`, and the others to `router`. */
export function under(
  prefix: string,
  routes: (next: RequestListener) => RequestListener,
  router: RequestListener,
): RequestListener {
  const mounted = routes((request, response) => {
    request.url = prefix + request.url;
    router(request, response);
  });
  return (request, response) => {
    const url = request.url!;
    if (url.startsWith(`${prefix}/`)) {
      request.url = url.slice(prefix.length);
      mounted(request, response);
    } else if (request.method === "GET" && url.split("?")[0] === prefix) {
      // A page's links are relative to its folder. So is this, to hold behind a proxy that adds a prefix.
      response.writeHead(302, { Location: `./${prefix.split("/").at(-1)}/${url.slice(prefix.length)}` }).end();
    } else {
      router(request, response);
    }
  };
}
