import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GUARD, type Guards, INTRUDERS, intruderStart } from "./guards.js";
import { HEALER } from "./healers.js";
import {
  type Battle,
  battleScene,
  HOUND,
  hordeScene,
  marchScene,
  PLAYERS,
  playerStart,
  type Scene,
  SOLDIER,
  TILE,
} from "./scenes.js";

/* The scenes as game folders. They say `edition: 2`, so that an earlier release can be measured on them too. */

/** A map holds no more objects. The rest are listed in `more.json`, for the caller to spawn. */
const MAX_IN_MAP = 10_000;

const PLAYER = `
id: player
states:
  running: { physics: [{ move: 128 }] }`;

const SOLDIER_MACHINE = `
id: soldier
params: { hp: 1000000000, distance: 9999 }
states:
  chase:
    update: [{ chase: ${SOLDIER.speed} }]
    transitions: [{ to: swing, when: distance < ${SOLDIER.reach} }]
  swing:
    enter: [stop, faceTarget, { strike: { damage: 1, reach: ${SOLDIER.reach} } }]
    transitions: [{ to: retreat, after: ${SOLDIER.swing}s }]
  retreat:
    enter: [{ flee: ${SOLDIER.speed} }]
    transitions: [{ to: chase, after: ${SOLDIER.retreat}s }]`;

type Settings = { spawns: { kind: string; x: number; y: number }[] } & Record<string, unknown>;

export function writeGame(
  parent: string,
  scene: Scene,
  { spawns, ...settings }: Settings,
  files: Record<string, string>,
): string {
  const { world, columns, rows, isWall } = scene;
  const folder = mkdtempSync(join(parent, "crowd-"));
  const data = Array.from({ length: columns * rows }, (_, at) =>
    Number(isWall(at % columns, Math.floor(at / columns))),
  );
  const size = { width: columns, height: rows };
  const objects = spawns
    .slice(0, MAX_IN_MAP)
    .map(({ kind, x, y }, index) => ({ id: index + 1, type: kind, point: true, x, y }));
  const layers = [
    { type: "tilelayer", name: "Walls", ...size, data },
    { type: "objectgroup", name: "Spawns", objects },
  ];
  const tilesets = [{ firstgid: 1, name: "tiles", tilecount: 1 }];
  const map = { type: "map", orientation: "orthogonal", ...size, tilewidth: TILE, tileheight: TILE, tilesets, layers };
  const player = { machine: "player.yaml", width: 16, height: 16 };
  const room = { edition: 2, world, map: "map.tmj", solid: ["Walls"], player, ...settings };
  const all = {
    ...files,
    "player.yaml": PLAYER,
    "more.json": JSON.stringify(spawns.slice(MAX_IN_MAP)),
    "map.tmj": JSON.stringify(map),
    "room.json": JSON.stringify(room),
  };
  for (const [name, text] of Object.entries(all)) writeFileSync(join(folder, name), text);
  return folder;
}

/** Its players only watch. */
export function writeBattle(parent: string, battle: Battle): string {
  const { teams = 2, kindsPerTeam = 1, range = 400 } = battle;
  const scene = battleScene(battle);
  const names = Array.from({ length: teams }, (_, team) => `team${team}`);
  const kinds = Array.from({ length: teams * kindsPerTeam }, (_, index) => {
    const { size } = SOLDIER;
    return [`kind${index}`, { machine: "soldier.yaml", width: size, height: size, range, team: names[index % teams] }];
  });
  const spawns = scene.npcs.map(({ x, y }, index) => ({ kind: `kind${index % kinds.length}`, x, y }));
  const player = { machine: "player.yaml", width: 16, height: 16, team: "neutral" };
  const start = { kind: "player", x: (scene.columns * TILE) / 2, y: (4 * (scene.rows >> 3) + 3) * TILE };
  const settings = { teams: names, player, npcs: Object.fromEntries(kinds), spawns: [start, ...spawns] };
  return writeGame(parent, scene, settings, { "soldier.yaml": SOLDIER_MACHINE });
}

export function writeHorde(parent: string, count: number, keepsApart: boolean): string {
  const scene = hordeScene(count);
  const spacing = keepsApart ? HOUND.spacing : undefined;
  const hound = { machine: "hound.yaml", width: HOUND.size, height: HOUND.size, range: 4000, spacing };
  const starts = Array.from({ length: PLAYERS }, (_, index) => ({ kind: "player", ...playerStart(index) }));
  const spawns = [...starts, ...scene.npcs.map(({ x, y }) => ({ kind: "hound", x, y }))];
  const machine = `{ id: hound, states: { hunt: { update: [{ follow: ${HOUND.speed} }] } } }`;
  return writeGame(parent, scene, { npcs: { hound }, spawns }, { "hound.yaml": machine });
}

/** Each walks to the opposite point of the map when it gets `go`. */
export function writeMarch(parent: string, count: number): string {
  const scene = marchScene(count);
  const size = scene.columns * TILE;
  const spawns = [{ kind: "player", x: 48, y: 56 }, ...scene.npcs.map(({ x, y }) => ({ kind: "walker", x, y }))];
  const walker = { machine: "walker.yaml", width: 16, height: 16 };
  const machine = `
id: walker
params: { arrived: true }
triggers: [{ go: { x: 0, y: 0 } }]
states:
  waiting: { transitions: [{ to: walking, on: go, do: [{ moveTo: { x: ${size} - go.x, y: ${size} - go.y, speed: 120 } }] }] }
  walking: { transitions: [{ to: waiting, when: arrived }] }`;
  return writeGame(parent, scene, { npcs: { walker }, spawns }, { "walker.yaml": machine });
}

/** Each paces to and fro, and in each tick finds its weakest ally nearby. */
export function writeHealers(parent: string, count: number): string {
  const scene = battleScene({ count });
  const kinds = ["red", "blue"].map((team) => [
    `${team}Healer`,
    { machine: "healer.yaml", width: 16, height: 16, team },
  ]);
  const healers = scene.npcs.map(({ x, y, team }) => ({ kind: kinds[team][0] as string, x, y }));
  const machine = `
id: healer
params: { hp: 1, patient: 0 }
update: [{ set: { patient: "lowest(near(${HEALER.radius}, allies), e => e.hp)" } }]
states:
  pacing:
    enter: [turn, { walk: ${HEALER.speed} }, { set: { hp: "random(1, 100)" } }]
    transitions: [{ to: pacing, reenter: true, after: ${HEALER.turnSeconds - 1}s..${HEALER.turnSeconds + 1}s }]`;
  const spawns = [{ kind: "player", x: 64, y: 64 }, ...healers];
  const settings = { teams: ["red", "blue"], npcs: Object.fromEntries(kinds), spawns };
  return writeGame(parent, scene, settings, { "healer.yaml": machine });
}

export function writeGuards(parent: string, guards: Guards): string {
  const scene = hordeScene(guards.count, guards.size);
  const { size, range, fieldOfView, speed, turnSeconds } = GUARD;
  const guard = { machine: "guard.yaml", width: size, height: size, range, fieldOfView };
  const starts = Array.from({ length: INTRUDERS }, (_, index) => ({
    kind: "player",
    ...intruderStart(index, guards.size),
  }));
  const spawns = [...starts, ...scene.npcs.map(({ x, y }) => ({ kind: "guard", x, y }))];
  const machine = `
id: guard
params: { hasTarget: false, ref: 0, turns: 0 }
states:
  patrolling:
    enter: [{ set: { turns: turns + 1 } }, { turnTo: 90 * (ref + turns) }, { walk: ${speed} }]
    transitions:
      - { to: watching, when: hasTarget }
      - { to: patrolling, reenter: true, after: ${turnSeconds - 1}s..${turnSeconds + 1}s }
  watching:
    enter: [stop, faceTarget]
    transitions: [{ to: patrolling, when: not hasTarget }]`;
  return writeGame(parent, scene, { maxPlayers: INTRUDERS, npcs: { guard }, spawns }, { "guard.yaml": machine });
}

/** NPCs that stand, and with `asks` call `near(48)` from code in each tick. */
export function writeNear(parent: string, count: number, asks: boolean): string {
  const scene = battleScene({ count });
  const spawns = [{ kind: "player", x: 64, y: 64 }, ...scene.npcs.map(({ x, y }) => ({ kind: "gazer", x, y }))];
  return writeGame(
    parent,
    scene,
    { module: "code.mjs", npcs: { gazer: { machine: "gazer.yaml", height: 20 } }, spawns },
    {
      "gazer.yaml": "{ id: gazer, states: { gaze: { update: [look] } } }",
      "code.mjs": `export const actions = { look({ owner }) { globalThis.seen = ${asks ? "owner.near(48).length" : "owner.x"}; } };`,
    },
  );
}
