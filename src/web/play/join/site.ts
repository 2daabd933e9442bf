/** Tokens are in the fragment, which a browser sends to no server and no proxy's log. */
export const tokens = new URLSearchParams(location.hash.slice(1));

const REQUEST_MS = 5000;

/** The server that this page came from. */
export interface Site {
  root: string;
  games: string[];
}

/** What the server tells of a game before it is joined. */
export interface Listing {
  name: string;
  /** The classes of players. */
  kinds: string[];
  world: string;
  match: boolean;
  hasCharacters?: boolean;
  about?: string;
  labels?: Record<string, string>;
  /** Whether its first map has rooms, and none with a free seat. */
  isFull: boolean;
  /** Whether the room that was named is full, or locked against new players. */
  isRoomLocked?: boolean;
  /** Whether that room takes spectators. */
  isRoomWatchable?: boolean;
}

/** The server gave no answer, or a proxy answered for it. */
export class Unreachable extends Error {}

async function get(url: string): Promise<Response> {
  const response = await fetch(url, { signal: AbortSignal.timeout(REQUEST_MS) }).catch(() => undefined);
  if (!response?.ok) throw new Unreachable();
  return response;
}

export async function findSite(): Promise<Site> {
  const response = await get("games");
  // A page that is mounted under a path is told the way from there to the server's root.
  const root = new URL(response.headers.get("Tickstate-Root") ?? ".", location.href).href;
  return { root, games: await response.json() };
}

export function urlOf(game: string, rest: string): string {
  return new URL(`games/${encodeURIComponent(game)}${rest}`, location.href).href;
}

/** With the id of a room that the server knows, it describes that room's game. */
export async function describe(game: string, room?: string): Promise<Listing> {
  return (await get(urlOf(game, room ? `.json?${new URLSearchParams({ room })}` : ".json"))).json();
}

/** This page's address for a game or a room. It has no fragment, and so no token. */
export function addressOf(query: { game?: string; room?: string; watch?: string }): URL {
  const url = new URL(location.pathname.replace(/^\/+/, "/"), location.origin);
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  return url;
}
