import { hordeScene, playerMove, TILE } from "./scenes.js";

/** A guard walks round a square, turning every few seconds. It stands and faces an intruder for as long as it sees one. */
export const GUARD = { size: 16, speed: 60, range: 200, fieldOfView: 90, turnSeconds: 3 };
export const INTRUDERS = 64;
const TICK_RATE = 30;
const HALF = GUARD.size / 2;
const STEP = GUARD.speed / TICK_RATE;
const CELL = 128;
const COSINE = Math.cos((GUARD.fieldOfView / 2) * (Math.PI / 180));

export interface Guards {
  count: number;
  /** The field's side, in tiles. */
  size: number;
}

/** Spread evenly over the field, each at a corner of a square between the pillars. */
export function intruderStart(index: number, size: number): { x: number; y: number } {
  const tiles = (place: number) => 8 * Math.floor((place * (size - 24)) / 56);
  return { x: (1 + tiles(index % 8)) * TILE, y: (2 + tiles(index >> 3)) * TILE };
}

interface Point {
  x: number;
  y: number;
}

interface Guard extends Point {
  /** A unit vector. */
  aheadX: number;
  aheadY: number;
  ticksLeft: number;
  target: Point | undefined;
}

/**
 * Written by hand: each player is listed in the cells from which it may be seen, so a guard reads one short list. It tests the
 * distance, then the cone with a dot product, and only then casts a ray.
 */
export function plainGuards({ count, size }: Guards): () => void {
  const { columns, rows, isWall, npcs } = hordeScene(count, size);
  const walls = Uint8Array.from({ length: columns * rows }, (_, at) =>
    Number(isWall(at % columns, Math.floor(at / columns))),
  );
  const side = (columns * TILE) / CELL + 1;
  const cells = Array.from({ length: side * side }, (): Point[] => []);
  const counts = new Int32Array(side * side);
  const players = Array.from({ length: INTRUDERS }, (_, index) => intruderStart(index, size));
  const guards = npcs.map(({ x, y }, index): Guard => {
    const angle = ((index % 4) * Math.PI) / 2;
    const [aheadX, aheadY] = [Math.cos(angle), Math.sin(angle)];
    return { x: x + 0.5, y: y - 0.5, aheadX, aheadY, ticksLeft: 1 + (index % 90), target: undefined };
  });
  let tick = 0;

  const isInWall = (x: number, y: number) => {
    if (x < HALF || y < GUARD.size || x + HALF >= columns * TILE || y >= rows * TILE) return true;
    const left = ((x - HALF) / TILE) | 0;
    const right = ((x + HALF) / TILE) | 0;
    const top = (((y - GUARD.size) / TILE) | 0) * columns;
    const bottom = ((y / TILE) | 0) * columns;
    return (walls[top + left] | walls[top + right] | walls[bottom + left] | walls[bottom + right]) !== 0;
  };

  const isClear = (x: number, y: number, dx: number, dy: number) => {
    let column = (x / TILE) | 0;
    let row = (y / TILE) | 0;
    const perColumn = TILE / Math.abs(dx);
    const perRow = TILE / Math.abs(dy);
    let toColumn = (dx < 0 ? x / TILE - column : column + 1 - x / TILE) * perColumn;
    let toRow = (dy < 0 ? y / TILE - row : row + 1 - y / TILE) * perRow;
    while (toColumn < 1 || toRow < 1) {
      if (toColumn < toRow) {
        column += dx < 0 ? -1 : 1;
        toColumn += perColumn;
      } else {
        row += dy < 0 ? -1 : 1;
        toRow += perRow;
      }
      if (walls[row * columns + column]) return false;
    }
    return true;
  };

  const list = (player: Point) => {
    const cellOf = (at: number) => Math.max(0, Math.min(side - 1, (at / CELL) | 0));
    for (let row = cellOf(player.y - GUARD.range); row <= cellOf(player.y + GUARD.range); row++) {
      for (let column = cellOf(player.x - GUARD.range); column <= cellOf(player.x + GUARD.range); column++)
        cells[row * side + column][counts[row * side + column]++] = player;
    }
  };

  const look = (one: Guard) => {
    const cell = ((one.y / CELL) | 0) * side + ((one.x / CELL) | 0);
    let best = GUARD.range * GUARD.range;
    let target: Point | undefined;
    for (let i = 0; i < counts[cell]; i++) {
      const player = cells[cell][i];
      const dx = player.x - one.x;
      const dy = player.y - one.y;
      const square = dx * dx + dy * dy;
      if (square > best) continue;
      const ahead = dx * one.aheadX + dy * one.aheadY;
      if (ahead < 0 || ahead * ahead < COSINE * COSINE * square || !isClear(one.x, one.y - HALF, dx, dy)) continue;
      best = square;
      target = player;
    }
    return target;
  };

  const act = (one: Guard, target: Point | undefined) => {
    if (target && !one.target) {
      const distance = Math.hypot(target.x - one.x, target.y - one.y) || 1;
      one.aheadX = (target.x - one.x) / distance;
      one.aheadY = (target.y - one.y) / distance;
    } else if (!target && (one.target || --one.ticksLeft <= 0)) {
      const isAcross = Math.abs(one.aheadX) > Math.abs(one.aheadY);
      [one.aheadX, one.aheadY] = isAcross ? [0, Math.sign(one.aheadX)] : [-Math.sign(one.aheadY) || 1, 0];
      one.ticksLeft = GUARD.turnSeconds * TICK_RATE;
    }
    one.target = target;
    if (target || isInWall(one.x + STEP * one.aheadX, one.y + STEP * one.aheadY)) return;
    one.x += STEP * one.aheadX;
    one.y += STEP * one.aheadY;
  };

  return () => {
    counts.fill(0);
    players.forEach((player, index) => {
      const { moveX, moveY } = playerMove(index, tick);
      const [x, y] = [player.x + (128 * moveX) / TICK_RATE, player.y + (128 * moveY) / TICK_RATE];
      if (!isInWall(x, y)) Object.assign(player, { x, y });
      list(player);
    });
    for (const one of guards) act(one, look(one));
    tick++;
  };
}
