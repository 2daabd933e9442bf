import { writeGame } from "./games.js";
import { type Scene, seeded, TILE } from "./scenes.js";

/* Two teams pace to and fro among pillars and fire in all directions. With 3,000 of them, about 5,000 bolts are in flight. */

const ARCHER = { size: 20, speed: 60, turnSeconds: 2, shotSeconds: 0.8 };
const BOLT = { size: 8, speed: 400, seconds: 2 };
const TICK_RATE = 30;
const SIDE = 256;

/** A pillar of 2 by 2 in each square of 16. */
function scene(count: number): Scene {
  const random = seeded();
  const isWall = (column: number, row: number) => (column & 15) >> 1 === 4 && (row & 15) >> 1 === 4;
  const npcs = [];
  while (npcs.length < count) {
    const [column, row] = [Math.floor(SIDE * random()), Math.floor(SIDE * random())];
    if (!isWall(column, row)) npcs.push({ x: column * TILE + 16, y: row * TILE + 26, team: npcs.length % 2 });
  }
  return { world: "top", columns: SIDE, rows: SIDE, isWall, npcs };
}

export function writeProjectiles(parent: string, count: number): string {
  const field = scene(count);
  const archer = `
id: archer
params: { hp: 1000000000 }
regions:
  legs:
    states:
      pacing:
        enter: [turn, { walk: ${ARCHER.speed} }]
        transitions: [{ to: pacing, reenter: true, after: ${ARCHER.turnSeconds - 1}s..${ARCHER.turnSeconds + 1}s }]
  arms:
    states:
      firing:
        enter: [{ shoot: { kind: bolt, angle: "random(0, 360)", speed: ${BOLT.speed} } }]
        transitions: [{ to: firing, reenter: true, after: ${ARCHER.shotSeconds / 2}s..${ARCHER.shotSeconds * 1.5}s }]`;
  const bolt = `
id: bolt
triggers: [{ touch: { other: 0 } }, hitWall]
states:
  flying:
    transitions:
      - { on: touch, do: [{ hurt: { to: touch.other, damage: 1 } }, despawn] }
      - { on: hitWall, do: [despawn] }
      - { after: ${BOLT.seconds}s, do: [despawn] }`;
  const teams = ["red", "blue"];
  const archers = teams.map((team) => [
    `${team}Archer`,
    { machine: "archer.yaml", width: ARCHER.size, height: ARCHER.size, team },
  ]);
  const npcs = {
    ...Object.fromEntries(archers),
    bolt: { machine: "bolt.yaml", width: BOLT.size, height: BOLT.size, touches: ["enemies"] },
  };
  const spawns = [
    { kind: "player", x: 64, y: 64 },
    ...field.npcs.map(({ x, y, team }) => ({ kind: `${teams[team]}Archer`, x, y })),
  ];
  return writeGame(parent, field, { teams, npcs, spawns }, { "archer.yaml": archer, "bolt.yaml": bolt });
}

/** By its middle, with its velocity in pixels a tick. */
interface Mover {
  x: number;
  y: number;
  vx: number;
  vy: number;
  team: number;
  ticksLeft: number;
}

interface Archer extends Mover {
  hp: number;
  ticksToShot: number;
  /** The next in its cell. */
  next: Archer | undefined;
}

/** Written by hand: each bolt is swept against the walls, and against the enemies in a grid of their team as both move. */
export function plainProjectiles(count: number): () => void {
  const field = scene(count);
  const random = seeded();
  const walls = Uint8Array.from({ length: SIDE * SIDE }, (_, at) =>
    Number(field.isWall(at % SIDE, Math.floor(at / SIDE))),
  );
  const isInWall = (x: number, y: number, half: number) => {
    if (x < half || y < half || x + half >= SIDE * TILE || y + half >= SIDE * TILE) return true;
    for (let row = (y - half) >> 5; row <= (y + half) >> 5; row++)
      for (let column = (x - half) >> 5; column <= (x + half) >> 5; column++)
        if (walls[row * SIDE + column]) return true;
    return false;
  };
  const ticksAbout = (seconds: number) => Math.ceil((0.5 + random()) * seconds * TICK_RATE);
  const archers = field.npcs.map(({ x, y, team }): Archer => {
    const [vx, ticksLeft, ticksToShot] = [ARCHER.speed / TICK_RATE, ticksAbout(ARCHER.turnSeconds), 1];
    return { x, y: y - ARCHER.size / 2, vx, vy: 0, team, ticksLeft, hp: 1e9, ticksToShot, next: undefined };
  });
  const bolts: Mover[] = [];
  // Cells are 64 pixels, with a border of empty ones.
  const columns = SIDE / 2 + 2;
  const cells: (Archer | undefined)[] = new Array(2 * columns * columns).fill(undefined);
  const cellOf = (team: number, column: number, row: number) => (team * columns + row + 1) * columns + column + 1;
  const reach = (ARCHER.size + BOLT.size) / 2;
  const pad = reach + ARCHER.speed / TICK_RATE;

  const firstMet = ({ x, y, vx, vy, team }: Mover) => {
    let first: Archer | undefined;
    let earliest = 1;
    const [left, right] = [(Math.min(x, x + vx) - pad) >> 6, (Math.max(x, x + vx) + pad) >> 6];
    for (let row = (Math.min(y, y + vy) - pad) >> 6; row <= (Math.max(y, y + vy) + pad) >> 6; row++) {
      for (let column = left; column <= right; column++) {
        for (let other = cells[cellOf(1 - team, column, row)]; other; other = other.next) {
          const [across, down, dx] = [other.x - other.vx - x, other.y - y, vx - other.vx];
          const [x1, x2, y1, y2] = [
            (across - reach) / dx,
            (across + reach) / dx,
            (down - reach) / vy,
            (down + reach) / vy,
          ];
          const enters = Math.max(0, Math.min(x1, x2), Math.min(y1, y2));
          if (!(enters <= Math.min(earliest, Math.max(x1, x2), Math.max(y1, y2)))) continue;
          first = other;
          earliest = enters;
        }
      }
    }
    return first;
  };

  return () => {
    cells.fill(undefined);
    for (const one of archers) {
      if (--one.ticksLeft === 0) {
        one.vx = -one.vx;
        one.ticksLeft = ticksAbout(ARCHER.turnSeconds);
      }
      if (!isInWall(one.x + one.vx, one.y, ARCHER.size / 2)) one.x += one.vx;
      const cell = cellOf(one.team, one.x >> 6, one.y >> 6);
      one.next = cells[cell];
      cells[cell] = one;
      if (--one.ticksToShot > 0) continue;
      one.ticksToShot = ticksAbout(ARCHER.shotSeconds);
      const [angle, step] = [2 * Math.PI * random(), BOLT.speed / TICK_RATE];
      const [vx, vy] = [step * Math.cos(angle), step * Math.sin(angle)];
      bolts.push({ x: one.x, y: one.y, vx, vy, team: one.team, ticksLeft: BOLT.seconds * TICK_RATE });
    }
    let kept = 0;
    for (const bolt of bolts) {
      const victim = firstMet(bolt);
      if (victim) victim.hp--;
      bolt.x += bolt.vx;
      bolt.y += bolt.vy;
      if (!victim && --bolt.ticksLeft > 0 && !isInWall(bolt.x, bolt.y, BOLT.size / 2)) bolts[kept++] = bolt;
    }
    bolts.length = kept;
  };
}
