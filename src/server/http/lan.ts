import type { RequestListener } from "node:http";
import { networkInterfaces } from "node:os";

const LOOPBACK = /^(localhost|(::ffff:)?127\.[\d.]+|::1|\[::1\])$/;
/** Networks of containers and virtual machines, which no friend is on. */
const VIRTUAL = /^(docker|br-|veth|virbr|vmnet|vboxnet|vEthernet)/;

export function isEveryAddress(host: string): boolean {
  return host === "0.0.0.0" || host === "::";
}

/** The hosts, as a URL has them, by which other machines reach a server that listens on `host`. */
export function lanHosts(host: string, interfaces = knownInterfaces()): string[] {
  if (!isEveryAddress(host)) return LOOPBACK.test(host) ? [] : [inUrl(host)];
  return Object.entries(interfaces)
    .sort(([a], [b]) => Number(VIRTUAL.test(a)) - Number(VIRTUAL.test(b)))
    .flatMap(([, addresses]) => addresses ?? [])
    .filter(({ family, internal, address }) => family === "IPv4" && !internal && !address.startsWith("169.254."))
    .map(({ address }) => address);
}

/** A sandbox may forbid the call, as systemd's RestrictAddressFamilies does. */
function knownInterfaces(): ReturnType<typeof networkInterfaces> {
  try {
    return networkInterfaces();
  } catch {
    return {};
  }
}

/** The host, as a URL has it, by which this machine reaches a server that listens on `host`. */
export function ownHost(host: string): string {
  return isEveryAddress(host) ? "localhost" : inUrl(host);
}

function inUrl(host: string): string {
  return host.includes(":") ? `[${host}]` : host;
}

/** Answers `/lan` with those hosts, for the invite link of a page on this machine. Nobody else is told. */
export function withLanRoute(next: RequestListener, host: string): RequestListener {
  return (request, response) => {
    const { method, url, socket, headers } = request;
    if (method !== "GET" || url !== "/lan") return next(request, response);
    const isLocal = [socket.remoteAddress, headers.host?.replace(/:\d+$/, "")].every((it) => LOOPBACK.test(it ?? ""));
    if (!isLocal || headers["x-forwarded-for"] || headers.forwarded) return next(request, response);
    response.writeHead(200, { "Content-Type": "application/json" }).end(JSON.stringify(lanHosts(host)));
  };
}
