import { loadGame } from "tickstate/content";
import { write } from "../files.js";

export const flags = (values) => Object.entries(values).map(([name, value]) => ({ name, value }));

/** A tile layer from rows of digits, with a dot for no tile. */
export function layer(name, rows, more) {
  const data = [...rows.join("")].map((digit) => Number(digit) || 0);
  return { type: "tilelayer", name, width: rows[0].length, height: rows.length, data, ...more };
}

export const objects = (name, list, more) => ({ type: "objectgroup", name, objects: list, ...more });

/** Loads a game around a map: a file's text, or parts of a JSON map of 4 by 4 tiles. */
export function load(map, { room, files } = {}) {
  const size = { width: 4, height: 4, tilewidth: 32, tileheight: 32 };
  const text = typeof map === "string" ? map : JSON.stringify({ ...size, ...map });
  const name = text.startsWith("<") ? "map.tmx" : "map.tmj";
  const kind = { machine: "still.yaml", width: 8, height: 8 };
  const spawns = [{ kind: "player", x: 16, y: 96 }];
  const npcs = JSON.stringify([text, files]).includes("slime") ? { slime: kind } : {};
  return loadGame(
    write({
      [name]: text,
      "room.json": JSON.stringify({ map: name, player: kind, npcs, spawns, ...room }),
      "still.yaml":
        "id: still\nparams: { hp: 1 }\ninitial: up\nstates: { up: { transitions: [{ to: down, when: hp < 1 }] }, down: { transitions: [{ to: up, when: hp > 0 }] } }",
      ...files,
    }),
  );
}

/** The world's rows, with # for solid and - for a platform. */
export function picture({ data: { map } }) {
  const cells = map.runs.map((tile, i) => (i % 2 ? "" : ".#-"[tile].repeat(map.runs[i + 1]))).join("");
  return cells.match(new RegExp(`.{${map.columns}}`, "g"));
}

export const spawnsOf = ({ data }) => data.spawns.map(({ kind, x, y }) => [kind, x, y]);
export const warningsOf = ({ warnings }) => warnings.map(({ message, remedy }) => `${message} ${remedy}`).join("\n");
