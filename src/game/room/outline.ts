import { matchMaker } from "@colyseus/core";
import type { Rules } from "../../world/index.js";
import { kindsOf } from "../../world/internal.js";
import type { Session } from "./session.js";

export interface Outlined {
  rules: Rules;
  /** A recording that is being replayed has none. */
  sessions?: Set<Session>;
}

/** What a page asks before it joins, as JSON. If `url` names a room of this process, it is of that room's game. */
export function outline(games: Map<string, Outlined>, asked: string, url: string): string {
  const roomId = new URLSearchParams(url.split("?")[1]).get("room");
  const ofRoom = roomId ? matchMaker.getLocalRoomById(roomId)?.roomName : undefined;
  const name = ofRoom !== undefined && games.has(ofRoom) ? ofRoom : asked;
  const { rules, sessions = new Set<Session>() } = games.get(name)!;
  const { data } = rules;
  const isShut = ({ world, rules }: Session) => world.resolver.isLocked || world.players.size >= rules.data.maxPlayers;
  return JSON.stringify({
    name,
    kinds: kindsOf(data, "player").map(([, kind]) => kind.name),
    world: data.world ?? "side",
    match: kindsOf(data, "match").length > 0,
    about: data.about,
    labels: data.labels,
    isFull: sessions.size > 0 && [...sessions].every(isShut),
  });
}
