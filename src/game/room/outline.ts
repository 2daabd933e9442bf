import { matchMaker } from "@colyseus/core";
import type { Rules } from "../../world/index.js";
import { kindsOf } from "../../world/internal.js";
import type { Session } from "./session.js";

export interface OutlinedGame {
  rules: Rules;
  /** A recording that is being replayed has none. */
  sessions?: Set<Session>;
}

/** Describes a game, as JSON, to a page that has not joined yet. If `url` names a room of this process, its game is described. */
export function outline(games: Map<string, OutlinedGame>, asked: string, url: string): string {
  const roomId = new URLSearchParams(url.split("?")[1]).get("room");
  const ofRoom = roomId ? matchMaker.getLocalRoomById(roomId)?.roomName : undefined;
  const name = ofRoom !== undefined && games.has(ofRoom) ? ofRoom : asked;
  const { rules, sessions = new Set<Session>() } = games.get(name)!;
  const { data } = rules;
  const isFull = ({ world, rules }: Session) => world.resolver.isLocked || world.players.size >= rules.data.maxPlayers;
  const current = [...sessions].filter(({ isOutdated }) => !isOutdated);
  return JSON.stringify({
    name,
    kinds: kindsOf(data, "player").map(([, kind]) => kind.name),
    world: data.world ?? "side",
    match: kindsOf(data, "match").length > 0,
    about: data.about,
    labels: data.labels,
    isFull: current.length > 0 && current.every(isFull),
  });
}
