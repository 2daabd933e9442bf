import type { IncomingMessage, Server } from "node:http";
import { matchMaker } from "@colyseus/core";
import { filterRequests } from "./request-filter.js";

const HEADER = "x-tickstate-address";

/**
 * Colyseus's `context.ip` is whatever the client's headers claim, and matchmaking never sees the socket. So a header
 * that is always overwritten carries the result of `addressOf` there, and `around` wraps each request that has one.
 * The controller belongs to the whole process, so this returns a function that undoes it.
 */
export function interceptByAddress(
  http: Server,
  addressOf: (request: IncomingMessage) => string | undefined,
  around: (
    request: { address: string; method: string; name: string },
    proceed: (addedOptions?: object) => Promise<matchMaker.ISeatReservation>,
  ) => Promise<matchMaker.ISeatReservation>,
): () => void {
  filterRequests(http, {
    request(request, _response, proceed) {
      delete request.headers[HEADER];
      const address = request.method === "POST" && addressOf(request);
      if (address) request.headers[HEADER] = address;
      proceed();
    },
    upgrade: (_request, _socket, proceed) => proceed(),
  });
  const { controller } = matchMaker;
  const original = controller.invokeMethod;
  controller.invokeMethod = (method, name, options, context) => {
    const proceed = (added?: object) => original.call(controller, method, name, { ...options, ...added }, context);
    const address = context?.headers?.get(HEADER);
    if (!address) return proceed();
    context!.headers.delete(HEADER);
    return around({ address, method, name }, proceed);
  };
  return () => {
    controller.invokeMethod = original;
  };
}
