import { arenaWith, gameWith } from "../files.js";

const hero = (id, physics) => `
id: ${id}
params: { gold: 3, mana: 7, level: 1 }
sync: { gold: owner, mana: view, level: room }
triggers: [{ buy: { price: 1, twice: false } }]
states:
  waiting:
    transitions:
      - { to: playing, when: in(match.play) and match.round > 0 }
      - { on: buy, when: buy.price <= gold, do: [{ set: { gold: gold - buy.price } }] }
  playing:
    enter: [{ bless: match.round }]
    physics: [${physics}]
`;

const MATCH = `
id: match
params: { round: 0, starter: 0, treasureRoom: 4242 }
sync: { round: room, starter: room }
triggers: [{ start: { player: 0 } }, open]
states:
  lobby:
    transitions: [{ to: play, on: start, do: [{ set: { round: round + 1, starter: start.player } }] }]
  play:
    transitions: [{ on: open, when: treasureRoom > 0, do: [{ send: { to: door, trigger: unbar } }] }]
`;

const FILES = {
  "room.yaml": `
map: map.tmj
match: match.yaml
teams: [red, blue]
module: server.mjs
shared: moves.mjs
commands: [buy, start, open]
players:
  knight: { machine: knight.yaml, shape: knight }
  mage: { machine: mage.yaml, shape: mage }
npcs:
  door: { machine: door.yaml, width: 32, height: 96, shape: door }
  bat: { machine: bat.yaml, gravity: 0, width: 28, height: 22, shape: bat }
spawns:
  - { kind: player, x: 1600, y: 576 }
  - { kind: door, x: 1712, y: 576 }
  - { kind: bat, x: 1500, y: 500 }
`,
  "match.yaml": MATCH,
  "knight.yaml": hero("knight", "{ move: 300 }"),
  "mage.yaml": hero("mage", "glide"),
  "door.yaml": `
id: door
params: { solid: true }
triggers: [unbar]
states:
  shut: { transitions: [{ to: open, on: unbar }] }
  open: { enter: [{ set: { solid: false } }] }
`,
  "bat.yaml": "id: bat\nstates: { rise: { enter: [{ velocity: { x: 7, y: -11 } }] } }",
  "moves.mjs": "export const actions = { glide: (self) => self.owner.move(450) };",
  "server.mjs": `
export const actions = { bless: { takes: "number", run: (self, by) => self.set("level", self.get("level") + by) } };
export function onJoin({ options }) {
  if (options.name === "Nobody") throw new Error("Nobody may not <b>enter</b>.");
}`,
};

/** A small game with two classes, teams, a match, a door, a flyer, and code of both sorts. */
export const keep = (files = {}) => gameWith(arenaWith(FILES), files, "keep");

/** The same with no world. */
export const parlour = () =>
  keep({
    "room.yaml": (text) =>
      text
        .replace("map: map.tmj", "world: none")
        .replace(/ {2}bat:[^]*/, "spawns: [{ kind: door }]\n")
        .replace(", width: 32, height: 96", ""),
  });
