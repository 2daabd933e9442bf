import type { Room } from "@colyseus/sdk";
import { attach, type Controls, type EntityState, type Game } from "tickstate/client";

const SOLID = 1;
const SHOOTS_WITHIN = 380;
const STOPS_WITHIN = 200;
/** Degrees by which it may miss, to either side. */
const WOBBLE = 4;
/** From a trooper's feet up to its middle. */
const HALF_HEIGHT = 12;

interface Point {
  x: number;
  y: number;
}

export const joinOptions = ({ index }: { index: number }) => ({ name: `Bot ${index + 1}` });

/** A client for the load test. It walks round cover to the nearest enemy, aims and shoots, and seeks a medkit when hurt. */
export default async function bot(room: Room, { random }: { random: () => number }) {
  const game = await attach(room);
  const ground = new Ground(game.map);
  return () => game.send(play(game, ground, random));
}

function play(game: Game, ground: Ground, random: () => number): Controls {
  const me = game.predicted;
  const away = ({ x, y }: Point) => Math.hypot(x - me.x, y - me.y);
  const seen = [...game.entities.values()].sort((one, other) => away(one) - away(other));
  const enemies = seen.filter(({ team, hp }) => team !== me.team && team !== "neutral" && hp > 0);
  const foe = enemies.find((it) => away(it) < SHOOTS_WITHIN && ground.isClear(middleOf(me), middleOf(it)));
  const medkit = seen.find(({ kind, states }) => me.hp <= 50 && kind === "medkit" && states.includes("full"));
  const goal = medkit ?? enemies.find(({ kind }) => kind === me.kind) ?? enemies[0];
  if (!goal) return {};

  const next = ground.nextStop(middleOf(me), middleOf(goal));
  const along = (gap: number) => (Math.abs(gap) < 4 ? 0 : Math.sign(gap));
  const walk = { moveX: along(next.x - me.x), moveY: along(next.y - middleOf(me).y) };
  if (!foe) return { ...walk, aim: degrees(middleOf(me), next), dash: random() < 0.01 };
  const aim = degrees(me, foe, (random() * 2 - 1) * WOBBLE);
  return { ...(medkit || away(foe) > STOPS_WITHIN ? walk : {}), aim, fire: true };
}

function middleOf({ x, y }: EntityState): Point {
  return { x, y: y - HALF_HEIGHT };
}

/** As `aim` takes it: whole degrees from 0 to 359, with 0 to the right and 90 down. */
function degrees(from: Point, to: Point, error = 0): number {
  return (Math.round((Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI + error) + 360) % 360;
}

/** The map's walls, by cell. */
class Ground {
  private readonly tiles: number[];

  constructor(private readonly map: Game["map"]) {
    const { runs } = map;
    this.tiles = runs.flatMap((tile, index) => (index % 2 === 0 ? Array<number>(runs[index + 1]).fill(tile) : []));
  }

  isClear(from: Point, to: Point): boolean {
    const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / 4);
    for (let step = 1; step < steps; step++) {
      const point = { x: from.x + ((to.x - from.x) * step) / steps, y: from.y + ((to.y - from.y) * step) / steps };
      if (this.tiles[this.cellOf(point)] === SOLID) return false;
    }
    return true;
  }

  /** The middle of the next cell on a shortest way, found by spreading out from the goal. */
  nextStop(from: Point, goal: Point): Point {
    const { columns, tileWidth, tileHeight } = this.map;
    const start = this.cellOf(from);
    const reached = new Set([this.cellOf(goal)]);
    if (reached.has(start)) return goal;
    for (const cell of reached) {
      for (const beside of [cell - 1, cell + 1, cell - columns, cell + columns]) {
        if (beside === start) {
          const column = this.copyOf(from) * columns + (cell % columns);
          return { x: (column + 0.5) * tileWidth, y: (Math.floor(cell / columns) + 0.5) * tileHeight };
        }
        if ((this.tiles[beside] ?? SOLID) !== SOLID) reached.add(beside);
      }
    }
    return goal;
  }

  /** With `--npcs` the map repeats to the right. */
  private copyOf({ x }: Point): number {
    return Math.floor(x / this.map.tileWidth / this.map.columns);
  }

  private cellOf({ x, y }: Point): number {
    const { columns, tileWidth, tileHeight } = this.map;
    return Math.floor(y / tileHeight) * columns + (Math.floor(x / tileWidth) % columns);
  }
}
