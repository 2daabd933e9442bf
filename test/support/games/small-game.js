import { loadGame } from "tickstate/content";
import { write } from "../files.js";

export const TILE = 32;
/** A floor at y = 128, 640 px wide. */
export const FLAT = [...Array(4).fill(".".repeat(20)), "#".repeat(20)];

/** A Tiled map from rows of text, in which `#` is a wall. */
export function tiledMap(rows, objects = []) {
  const [width, height] = [rows[0].length, rows.length];
  const data = [...rows.join("")].map((tile) => (tile === "#" ? 1 : 0));
  return JSON.stringify({
    type: "map",
    orientation: "orthogonal",
    width,
    height,
    tilewidth: TILE,
    tileheight: TILE,
    tilesets: [{ firstgid: 1, name: "tiles", tilecount: 1, properties: [{ name: "placeholder", value: true }] }],
    layers: [
      { type: "tilelayer", name: "Ground", width, height, data, properties: [{ name: "solid", value: true }] },
      { type: "objectgroup", name: "Objects", objects: objects.map((object, i) => ({ id: i + 1, ...object })) },
    ],
  });
}

/**
 * Writes a game folder. Each kind is its settings with its `machine` in place, and `code` is the text of its module.
 * The player starts at 32, 128 unless `spawns` has one.
 */
export function smallFolder({ rows = FLAT, objects, player = {}, npcs = {}, spawns = [], code, files, ...settings }) {
  const written = { "map.tmj": tiledMap(rows, objects), ...files };
  const kind = (name, { machine = { states: { idle: {} } }, ...rest }) => {
    written[`${name}.json`] = JSON.stringify({ id: name, ...machine }, null, 1);
    return { machine: `${name}.json`, ...rest };
  };
  const hasStart = spawns.some(({ kind }) => kind === "player");
  const room = {
    map: "map.tmj",
    player: kind("player", player),
    npcs: Object.fromEntries(Object.entries(npcs).map(([name, npc]) => [name, kind(name, npc)])),
    spawns: hasStart ? spawns : [{ kind: "player", x: 32, y: 128 }, ...spawns],
    module: code && "code.mjs",
    ...settings,
  };
  // Classes take the place of the one player.
  if (room.players) delete room.player;
  if (code) written["code.mjs"] = code;
  return write({ ...written, "room.json": JSON.stringify(room, null, 1) });
}

export function smallGame(game) {
  return loadGame(smallFolder(game));
}

export function steps(world, ticks, frames = []) {
  for (let tick = 0; tick < ticks; tick++) world.step(frames);
  return world;
}
