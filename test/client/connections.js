// What the tests of connect() share.
import { connect } from "tickstate/client";
import { play } from "../support/processes.js";
import { startProxy } from "../support/proxy.js";
import { until } from "../support/wait.js";

export const response = (status, body) =>
  `HTTP/1.1 ${status} No\r\nConnection: close\r\nContent-Type: application/json\r\n\r\n${JSON.stringify(body)}`;
export const UNAVAILABLE = response(503, { code: 503, error: "Not now." });

const games = [];
export const leaveAll = () => Promise.all(games.splice(0).map((game) => game.leave()));

export function watch(game) {
  const seen = { statuses: [], reasons: [], entered: [], effects: [] };
  game.onStatus((status, reason) => (seen.statuses.push(status), seen.reasons.push(reason)));
  game.onTransition(({ entity, to }) => entity === game.me && seen.entered.push(to));
  game.onEffect(({ to }) => seen.effects.push(to));
  games.push(game);
  return seen;
}

export async function through({ port }, name = "arena", options = {}) {
  const proxy = await startProxy(port);
  const game = await connect(proxy.url, name, { create: true, ...options });
  const seen = watch(game);
  return { proxy, game, ...seen, isBack: (count = 1) => until(() => seen.statuses.length === 2 * count) };
}

export const friendOf = (game, { url }) => play(url, { method: "joinById", name: game.room.roomId });
