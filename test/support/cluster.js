import { freePort, play, serve } from "./processes.js";

export const roomsOf = async (server) => Number(/^tickstate_rooms (\d+)/m.exec(await server.metrics())[1]);
export const hostOf = (game) => Number(new URL(game.room.connection.url).port);

export async function startMember(redisPort, database = "", ...args) {
  const port = await freePort();
  return serve([`--port=${port}`, `--public-address=127.0.0.1:${port}`, ...args], {
    TICKSTATE_REDIS: `redis://127.0.0.1:${redisPort}${database}`,
  });
}

/** A game on each of two idle processes, both asked of the first. */
export async function gameOnEach(one, two) {
  const games = [await play(one.url, { method: "create" }), await play(one.url, { method: "create" })];
  return [one, two].map(({ port }) => games.find((game) => hostOf(game) === port));
}
