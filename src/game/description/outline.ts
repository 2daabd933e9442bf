import { matchMaker } from "@colyseus/core";
import type { Rules } from "../../world/index.js";
import { kindsOf } from "../../world/internal.js";
import { hasCharacters } from "../characters/visitor.js";
import type { Session } from "../room/session.js";

export interface OutlinedGame {
  rules: Rules;
  /** A recording that is being replayed has none. */
  sessions?: Set<Session>;
}

/** Describes a game, as JSON, to a page that has not joined yet. If `url` names a room, that room's game is described. */
export async function outline(games: Map<string, OutlinedGame>, asked: string, url: string): Promise<string> {
  const roomId = new URLSearchParams(url.split("?")[1]).get("room");
  const room = roomId ? await findRoom(roomId) : undefined;
  const name = room && games.has(room.name) ? room.name : asked;
  const { rules, sessions = new Set<Session>() } = games.get(name)!;
  const { data } = rules;
  const isFull = ({ world, rules }: Session) => world.resolver.isLocked || world.players.size >= rules.data.maxPlayers;
  const takesNewcomers = ({ isOutdated, rules, isPrivate }: Session) =>
    !isOutdated && !isPrivate && rules.data.mapName === data.mapName;
  const current = [...sessions].filter(takesNewcomers);
  return JSON.stringify({
    name,
    isRoomLocked: room?.locked,
    isRoomWatchable: room?.metadata?.watchable,
    kinds: kindsOf(data, "player").map(([, kind]) => kind.name),
    world: data.world ?? "side",
    match: kindsOf(data, "match").length > 0,
    hasCharacters: hasCharacters(rules) || undefined,
    hasMaps: (rules.maps?.size ?? 0) > 1 || undefined,
    about: data.about,
    labels: data.labels,
    isFull: current.length > 0 && current.every(isFull),
  });
}

async function findRoom(roomId: string) {
  try {
    return await matchMaker.getRoomById(roomId);
  } catch {
    // If the listings cannot be read, the join will say so.
    return undefined;
  }
}
