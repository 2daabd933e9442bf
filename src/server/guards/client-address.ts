import type { IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import proxyaddr from "proxy-addr";

const LOOPBACK = "127.0.0.1";
const EXEMPT = new Set(["loopback", "private", "uniqueLocal", "linkLocal", "carrierGradeNat"]);

/**
 * Returns a function that gives the address that a request counts against, or undefined if it is exempt.
 * `X-Forwarded-For` is read from the right, and only as far as `trustedProxies` wrote it.
 */
export function addressReader(trustedProxies: string[]): (request: IncomingMessage) => string | undefined {
  const isProxy = compileProxies(trustedProxies);
  return (request) => {
    // A Unix socket has no address, and is as local as loopback. A socket that has closed has none either.
    const missing = request.socket.destroyed ? "" : LOOPBACK;
    const client = proxyaddr(request, (hop = missing, index) => isProxy(withoutPort(hop), index));
    const text = withoutPort(client ?? missing);
    if (!ipaddr.isValid(text)) return "unknown";
    const address = ipaddr.process(text);
    if (EXEMPT.has(address.range())) return undefined;
    // One IPv6 subscriber has a whole /64 to choose from.
    return address instanceof ipaddr.IPv6 ? `${ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`)}/64` : `${address}`;
  };
}

function compileProxies(proxies: string[]) {
  try {
    return proxyaddr.compile(proxies);
  } catch (error) {
    const advice = "trustProxy (--trust-proxy) takes addresses, ranges such as 10.0.0.0/8, loopback or uniquelocal";
    throw new Error(`${advice}: ${(error as Error).message}`, { cause: error });
  }
}

/** Some load balancers forward `1.2.3.4:5678` or `[::1]:5678`. */
function withoutPort(hop: string): string {
  return hop.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
}
