import { connect } from "tickstate/client";
import { gameWith, write } from "../files.js";
import { tiledMap } from "./small-game.js";
import { until } from "../wait.js";

const ROWS = ["##########", ...Array(4).fill("#........#"), "##########"];
const point = (id, name, type, x, y) => ({ id, name, type, x, y, point: true });
const mapWith = (...objects) => tiledMap(ROWS, [point(1, "", "player", 64, 96), ...objects]);

export const HERO = `
id: hero
params: { gold: 50, bag: { map: number }, mood: 0, failed: "" }
saved: [gold, bag]
sync: { gold: room, bag: room, mood: room, failed: owner }
triggers:
  - earn: { gold: 1, gems: 0 }
  - go: { map: "", at: "", party: "" }
  - give: { to: 0, gold: 0, gems: 0 }
  - travelFailed: { map: "" }
  - cheer
states:
  about:
    physics: [{ move: 200 }]
    transitions:
      - { on: earn, do: [{ set: { gold: gold + earn.gold, bag.gem: bag.gem + earn.gems } }] }
      - { on: go, do: [{ travel: { map: go.map, at: go.at, instance: go.party } }] }
      - { on: give, do: [{ exchange: { with: give.to, give: { gold: give.gold, bag.gem: give.gems } } }] }
      - { on: travelFailed, do: [{ set: { failed: travelFailed.map } }] }
      - { on: cheer, do: [{ set: { mood: mood + 1 } }] }
`;

const FILES = {
  "room.yaml": `
world: top
module: code.mjs
commands: [earn, go, give, cheer]
maps:
  town: town.tmj
  cave: { map: cave.tmj, match: cave.yaml, maxPlayers: 3, spawns: [{ kind: bat, x: 200, y: 96 }] }
  pit: { generate: dig }
players:
  hero: { machine: hero.yaml, width: 16, height: 16 }
  ghost: { machine: ghost.yaml, width: 16, height: 16 }
npcs:
  bat: { machine: bat.yaml, width: 16, height: 16 }
`,
  "hero.yaml": HERO,
  "ghost.yaml": HERO.replace("id: hero", "id: ghost").replace("saved: [gold, bag]\n", ""),
  "bat.yaml": "id: bat\nstates: { hanging: {} }",
  "cave.yaml": "id: cave\nparams: { depth: 3 }\nsync: { depth: room }\nstates: { dark: {} }",
  "town.tmj": mapWith(point(2, "well", "", 160, 128)),
  "cave.tmj": mapWith(point(2, "entrance", "", 256, 64)),
  "code.mjs": `
export function dig(random) {
  const map = ${mapWith(point(2, "stairs", "", 0, 128))};
  map.layers.at(-1).objects[1].x = 48 + Math.floor(random() * 220);
  return map;
}`,
};

/** The game `isles`: a town, a cave for three, and a generated pit. A hero is a character, and a ghost is none. */
export function islesFolder(files = {}, moreCommands = []) {
  const room = FILES["room.yaml"].replace("cheer]", `${["cheer", ...moreCommands].join(", ")}]`);
  return gameWith(write({ ...FILES, "room.yaml": room }), files, "isles");
}

const games = new Set();

/** A client that keeps each of its statuses in `statuses`, and the last one's reason in `reason`. */
export async function visit(url, options = {}) {
  const game = await connect(url, "isles", options);
  games.add(game);
  game.statuses = [];
  game.onStatus((status, reason) => (game.statuses.push(status), (game.reason = reason)));
  return game;
}

export async function leaveIsles() {
  await Promise.all([...games].map((game) => game.leave()));
  games.clear();
}

/** Travels, and resolves on arrival. */
export async function go(game, map, more = {}) {
  const { room } = game;
  await game.fire("go", { map, ...more });
  await until(() => game.status === "playing" && game.room !== room);
  return game;
}

export async function earn(game, gold, gems = 0) {
  const before = game.me.params.gold;
  await game.fire("earn", { gold, gems });
  await until(() => game.me.params.gold === before + gold);
  return game;
}
