const LOOPBACK = new Set(["localhost", "127.0.0.1", "[::1]"]);

/** The scheme, host and port as a browser writes them. `URL.origin` is "null" for an app's scheme, such as capacitor. */
function normalizeOrigin(text: string): string | undefined {
  if (!URL.canParse(text)) return undefined;
  const { protocol, host } = new URL(text);
  return host ? `${protocol}//${host.toLowerCase()}` : undefined;
}

/** Returns whether a page of `origin` may use the server that it reached as `host`. */
export function originChecker(origins: string[]): (origin: string, host: string) => boolean {
  const listed = new Set(origins.map((origin) => normalizeOrigin(origin) ?? origin));
  return (origin, host) => {
    const normal = normalizeOrigin(origin);
    if (listed.has("*") || listed.has(normal ?? origin)) return true;
    if (!normal) return false;
    const { protocol, hostname } = new URL(normal);
    // The origin's scheme says which port the Host header may leave out.
    return normal === normalizeOrigin(`${protocol}//${host}`) || (listed.size === 0 && LOOPBACK.has(hostname));
  };
}
