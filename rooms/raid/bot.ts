import type { Room } from "@colyseus/sdk";
import { attach, type Controls, type EntityState, type Game } from "tickstate/client";
import * as code from "./moves.js";

const [EMPTY, SOLID] = [0, 1];
const JUMP_ROWS = 4;
const MONSTERS = ["slime", "bat", "sentry", "warden"];

export const joinOptions = ({ index }: { index: number }) => ({
  kind: index % 2 === 0 ? "knight" : "mage",
  name: `Bot ${index + 1}`,
});

/** A client for the load test. */
export default async function bot(room: Room, { random }: { random: () => number }) {
  return raider(await attach(room, { code }), random);
}

/** Gives the call for each frame. It gets ready, heads right, climbs to the lever and fights whatever it meets. */
export function raider(game: Game, random: () => number) {
  const steer = steering(game);
  let frames = 0;
  let isAsking = false;
  return async () => {
    const wanted = game.match!.states.includes("raid") ? play(game, steer, random) : {};
    // A held button is pressed only once.
    game.send({ ...wanted, jump: wanted.jump && frames % 2 === 0 });
    frames++;
    const isLobby = game.match!.states.some((state) => state === "gathering" || state === "lastCall");
    if (isAsking || !isLobby || game.me.states.includes("prepared")) return;
    isAsking = true;
    await game.fire("ready").finally(() => (isAsking = false));
  };
}

type Steer = (goal: { x: number; y: number }) => Controls;

function play(game: Game, steer: Steer, random: () => number): Controls {
  const me = game.predicted;
  const away = ({ x, y }: EntityState) => Math.hypot(x - me.x, y - me.y);
  const seen = [...game.entities.values()].sort((one, other) => away(one) - away(other));
  const monsters = seen.filter(({ kind, hp }) => MONSTERS.includes(kind) && hp > 0);
  const isKnight = me.kind === "knight";
  const threat = monsters.find((it) => away(it) < 130 && ["windup", "leap"].includes(it.states[0]));
  const protect = isKnight ? threat !== undefined : me.hp < 60;

  const boss = monsters.find(({ kind }) => kind === "warden");
  // It runs behind a cleave, and from under a leap.
  if (boss && away(boss) < 130 && boss.states.includes("windup")) return { moveX: -boss.facing, protect };
  if (boss && away(boss) < 300 && boss.states.includes("leap")) return { moveX: -boss.facing, protect };

  const foe = monsters.find((it) => Math.abs(it.y - me.y) < 24 && away(it) < (isKnight ? 120 : 300));
  if (foe && ["idle", "run"].includes(me.states[0])) {
    const side = Math.sign(foe.x - me.x) || me.facing;
    const isAimed = side === me.facing && (away(foe) < 70 || !isKnight);
    const special = random() < 0.1 && (isKnight ? foe.kind === "warden" : away(foe) < 150 && me.hp >= 60);
    // One that it cannot hurt, behind a wall say, must not hold it up for ever.
    if (random() < 0.9) return { ...(isAimed ? {} : steer(foe)), attack: true, special, protect };
  }
  const lever = seen.find(({ kind, states }) => kind === "lever" && states.includes("up"));
  const potion = seen.find((it) => it.kind === "potion" && me.hp < 70 && it.y === me.y && away(it) < 200);
  const goal = potion ?? (lever && away(lever) < 700 ? lever : boss && { x: boss.x, y: me.y });
  return { ...steer(goal ?? { x: Infinity, y: me.y }), attack: monsters.some((it) => away(it) < 80), protect };
}

/** Walks towards a goal, jumps walls and gaps, and goes up by the ledge nearest to it when the goal is overhead. */
function steering(game: Game): Steer {
  const { columns, rows, runs, tileWidth, tileHeight } = game.map;
  const tiles = runs.flatMap((tile, index) => (index % 2 === 0 ? Array<number>(runs[index + 1]).fill(tile) : []));
  const tileAt = (x: number, y: number) =>
    tiles[Math.floor(y / tileHeight) * columns + (Math.floor(x / tileWidth) % columns)] ?? EMPTY;
  const isFloor = (x: number, y: number) => tileAt(x, y) !== EMPTY && tileAt(x, y - 1) === EMPTY;
  const isPit = (x: number) => tileAt(x, rows * tileHeight - 1) === EMPTY;

  function ledgeTowards(goalX: number, y: number): number | undefined {
    for (let across = 0; across < 24 * tileWidth; across += tileWidth) {
      for (let up = 1; up <= JUMP_ROWS; up++) {
        const found = [goalX - across, goalX + across].find((x) => isFloor(x, y - up * tileHeight));
        if (found !== undefined) return found;
      }
    }
    return undefined;
  }

  let floorY = 0;
  return (goal) => {
    const { x, y } = game.predicted;
    if (isFloor(x, y)) floorY = y;
    const ledge = goal.y < floorY - tileHeight ? ledgeTowards(goal.x, floorY) : undefined;
    const dx = (ledge ?? goal.x) - x;
    const moveX = ledge !== undefined && Math.abs(dx) < 8 ? 0 : Math.sign(dx);
    const isBlocked = tileAt(x + moveX * 40, y - 1) === SOLID || isPit(x + moveX * 16);
    const mustClimb = ledge !== undefined && (Math.abs(dx) < 24 || !isFloor(x + moveX * 24, y));
    return { moveX, jump: isBlocked || mustClimb };
  };
}
