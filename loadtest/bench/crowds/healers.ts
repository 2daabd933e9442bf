import { battleScene, TILE } from "./scenes.js";

export const HEALER = { radius: 100, speed: 60, turnSeconds: 2 };
const TICK_RATE = 30;

interface Healer {
  x: number;
  y: number;
  vx: number;
  team: number;
  hp: number;
  ticksLeft: number;
  patient: Healer | undefined;
  /** The next in its cell. */
  next: Healer | undefined;
}

/** Written by hand: each paces to and fro, and in each tick finds its weakest ally nearby in a grid of its own team. */
export function plainHealers(count: number): () => void {
  const scene = battleScene({ count });
  const { radius, speed, turnSeconds } = HEALER;
  // A border of empty cells saves testing for the edges.
  const columns = Math.ceil((scene.columns * TILE) / radius) + 6;
  const size = columns * (Math.ceil((scene.rows * TILE) / radius) + 3);
  const cells: (Healer | undefined)[] = new Array(2 * size).fill(undefined);
  const cellOf = ({ x, y, team }: Healer) => team * size + (((y / radius) | 0) + 1) * columns + ((x / radius) | 0) + 2;
  const healers = scene.npcs.map(({ x, y, team }, index): Healer => {
    const [vx, ticksLeft] = [speed / TICK_RATE, 1 + (index % 60)];
    return { x, y, vx, team, hp: 1 + ((index * 37) % 100), ticksLeft, patient: undefined, next: undefined };
  });

  const findPatient = (one: Healer) => {
    let best: Healer | undefined;
    let nearest = 0;
    for (let row = cellOf(one) - columns, last = row + 2 * columns; row <= last; row += columns) {
      for (let cell = row - 1; cell <= row + 1; cell++) {
        for (let other = cells[cell]; other; other = other.next) {
          const square = (other.x - one.x) ** 2 + (other.y - one.y) ** 2;
          if (square > radius * radius || other === one) continue;
          if (best && (other.hp > best.hp || (other.hp === best.hp && square >= nearest))) continue;
          best = other;
          nearest = square;
        }
      }
    }
    return best ?? one.patient;
  };

  return () => {
    cells.fill(undefined);
    for (const one of healers) {
      one.next = cells[cellOf(one)];
      cells[cellOf(one)] = one;
    }
    for (const one of healers) one.patient = findPatient(one);
    for (const one of healers) {
      one.x = Math.max(0, Math.min(scene.columns * TILE, one.x + one.vx));
      if (--one.ticksLeft > 0) continue;
      one.vx = -one.vx;
      one.hp = 1 + ((one.hp * 37) % 100);
      one.ticksLeft = turnSeconds * TICK_RATE;
    }
  };
}
