// Games that are generated from a seed.
import { join } from "node:path";
import { drawsFrom, newFolder, writeFiles } from "../support.js";

export const GAME = "wilds";
export const TILE = 32;
export const WORLDS = ["side", "top"] as const;
export type WorldType = (typeof WORLDS)[number];

interface MapPlan {
  world: WorldType;
  columns: number;
  rows: number;
  /** Each is put on a floor, at random. */
  objects: { type?: string; name?: string; width?: number; height?: number }[];
}

/** From above it has scattered rocks. From the side it has floors and platforms with gaps and low walls, over solid ground. */
export function generateMap({ world, columns, rows, objects }: MapPlan): string {
  const draw = drawsFrom(columns);
  const heightOf = (at: number) => rows - 1 - Math.floor(at / columns);
  const data = Array.from({ length: columns * rows }, (_, at) => {
    if (world === "top") return Number(draw(100) < 8);
    return Number(heightOf(at) === 0 || draw(100) < [85, 5, 0, 0][heightOf(at) % 4]);
  });
  const placed = objects.map((object, index) => {
    let at: number;
    do at = draw(columns * (rows - 1));
    while (data[at] === 1 || (world === "side" && data[at + columns] === 0));
    const [x, y] = [((at % columns) + 0.5) * TILE, (Math.floor(at / columns) + 1) * TILE];
    return { id: index + 1, ...object, point: !object.width, x, y };
  });
  const size = { width: columns, height: rows };
  const isPlatform = (at: number) => world === "side" && heightOf(at) % 8 === 4;
  const layerOf = (name: string, has: (at: number) => boolean) => {
    const properties = [{ name, value: true }];
    return { type: "tilelayer", name, ...size, data: data.map((tile, at) => (has(at) ? tile : 0)), properties };
  };
  const layers = [
    layerOf("solid", (at) => !isPlatform(at)),
    ...(world === "side" ? [layerOf("platform", isPlatform)] : []),
    { type: "objectgroup", name: "Objects", objects: placed },
  ];
  const tilesets = [{ firstgid: 1, name: "tiles", tilecount: 1, properties: [{ name: "placeholder", value: true }] }];
  return JSON.stringify({ ...size, tilewidth: TILE, tileheight: TILE, tilesets, layers });
}

const HERO = `id: hero
params: { hp: 1000000, gold: 50, bag: { map: number, initial: { sword: 1 } } }
saved: [gold, bag]
triggers: [attack, { go: { map: "" } }]
physics: [{ move: 200 }]
transitions:
  - { on: go, do: [{ travel: { map: go.map } }] }
states:
  about: { transitions: [{ to: swinging, on: attack }] }
  swinging:
    enter: [{ strike: { damage: 3, reach: 40 } }]
    transitions: [{ to: about, after: 0.3s }]
`;

const MATCH = `id: match
params: { round: 1 }
states:
  play: { transitions: [{ after: 60s, to: play, reenter: true, do: [{ set: { round: round + 1 } }] }] }
`;

/** No two are the same text, as in a game that was written by hand. */
export function beastMachine(index: number): string {
  const draw = drawsFrom(index);
  return `id: beast${index}
params: { hp: ${10 + draw(90)}, distance: 9999, arrived: false, anger: 0, target: 0 }
tuning: { speed: ${40 + draw(60)}, sight: ${100 + draw(100)} }
triggers: [help, { hit: { damage: 0 } }]
any: [{ to: dead, when: hp <= 0 }]
transitions:
  - on: hit
    do:
      - set: { anger: anger + hit.damage }
      - send: { to: "near(100, allies)", trigger: help }
      - send: { to: beast${draw(index + 1)}, trigger: help }
  - { on: help, when: target.hp > 0, do: [{ set: { anger: anger + 1 } }] }
states:
  resting:
    enter: [stop]
    transitions:
      - { to: hunting, when: distance < sight + anger }
      - { to: roaming, after: 1s..${2 + draw(4)}s, when: match.round > 0 }
  roaming:
    enter: [{ patrol: speed }]
    transitions:
      - { to: hunting, when: distance < sight + anger }
      - { to: resting, when: arrived }
  hunting:
    update: [{ chase: speed * 2 }]
    transitions:
      - { to: biting, when: distance < 30 }
      - { to: resting, when: distance > 2 * sight }
  biting:
    enter: [stop, { strike: { damage: ${1 + draw(5)}, reach: 30 } }]
    transitions: [{ to: hunting, after: ${500 + draw(500)}ms }]
  dead:
    enter: [stop]
    transitions: [{ to: resting, after: 10s, do: [respawn] }]
`;
}

const beastTest = (index: number) => `- name: beast ${index} hunts what comes near, and bites it
  machine: ./beast${index}.yaml
  script:
    - { set: { distance: 50 }, step: 1, in: [hunting] }
    - { set: { distance: 10 }, step: 1, in: [biting] }
`;

interface GamePlan {
  kinds: number;
  /** Of its square map. */
  tiles?: number;
  npcs?: number;
  /** How many of the kinds have members. */
  kindsInUse?: number;
}

export const NPCS_A_KIND = 5;

/** A game seen from above, with the maps `east` and `west`. Each kind has a machine and a test in files of its own. */
export function writeGame({ kinds, tiles = 1000 * kinds, npcs = NPCS_A_KIND * kinds, kindsInUse = kinds }: GamePlan) {
  const side = Math.round(Math.sqrt(tiles));
  const beasts = Array.from({ length: npcs }, (_, index) => ({ type: `beast${index % kindsInUse}` }));
  const indexes = Array.from({ length: kinds }, (_, index) => index);
  const room = [
    "world: top",
    "maps: { east: east.tmj, west: west.tmj }",
    "match: match.yaml",
    "buttons: { attack: [Space] }",
    "commands: [go]",
    "player: { machine: hero.yaml, width: 20, height: 28 }",
    "npcs:",
    ...indexes.map(
      (index) => `  beast${index}: { machine: npcs/beast${index}.yaml, width: 20, height: 24, shape: beast }`,
    ),
  ];
  const mapOf = (columns: number, objects: MapPlan["objects"]) =>
    generateMap({ world: "top", columns, rows: columns, objects: [{ type: "player" }, ...objects] });
  return writeFiles(join(newFolder(), GAME), {
    "room.yaml": room.join("\n"),
    "east.tmj": mapOf(side, beasts),
    "west.tmj": mapOf(20, []),
    "hero.yaml": HERO,
    "match.yaml": MATCH,
    ...Object.fromEntries(indexes.map((index) => [`npcs/beast${index}.yaml`, beastMachine(index)])),
    ...Object.fromEntries(indexes.map((index) => [`npcs/beast${index}.test.yaml`, beastTest(index)])),
  });
}
