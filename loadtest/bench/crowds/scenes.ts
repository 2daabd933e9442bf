/* The crowds that are measured, as plain data that both Tickstate's games and their peers are built from. */

export const TILE = 32;

export interface Scene {
  world: "top" | "side";
  columns: number;
  rows: number;
  isWall(column: number, row: number): boolean;
  /** By their feet. */
  npcs: { x: number; y: number; team: number }[];
}

export interface Battle {
  count: number;
  world?: "top" | "side";
  teams?: number;
  kindsPerTeam?: number;
  range?: number;
  /** `mixed` by default, with one NPC to each two tiles. */
  layout?: "mixed" | "apart" | "heap";
}

/** What a soldier does, in pixels and seconds. */
export const SOLDIER = { size: 20, speed: 90, reach: 28, swing: 0.3, retreat: 1 };
export const HOUND = { size: 16, speed: 100, spacing: 20 };
export const PLAYERS = 8;

export function seeded(): () => number {
  let state = 1;
  return () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff;
}

/** From the side there are eight floors, with one NPC to each two tiles of floor. */
export function battleScene({ count, world = "top", teams = 2, layout = "mixed" }: Battle): Scene {
  const random = seeded();
  const isSide = world === "side";
  const columns = Math.ceil(isSide ? count / 4 : Math.sqrt(2 * count)) * (layout === "apart" ? 2 : 1);
  const rows = isSide ? 32 : Math.ceil(Math.sqrt(2 * count));
  const npcs = Array.from({ length: count }, (_, index) => {
    const team = index % teams;
    const across = layout === "apart" ? (random() + 3 * (team % 2)) / 4 : layout === "heap" ? 0.5 : random();
    const down = layout === "heap" ? 0.5 : random();
    const y = isSide ? (4 * Math.floor(8 * down) + 3) * TILE : TILE + Math.floor(down * (rows - 1) * TILE);
    return { x: TILE + Math.floor(across * (columns - 2) * TILE), y, team };
  });
  return { world, columns, rows, isWall: (_column, row) => isSide && row % 4 === 3, npcs };
}

/** A square field of tiles, with a pillar of 2 by 2 in each square of 8. */
export function hordeScene(count: number, size = 128): Scene {
  const random = seeded();
  const isWall = (column: number, row: number) => (column & 7) >> 1 === 2 && (row & 7) >> 1 === 2;
  const npcs = [];
  while (npcs.length < count) {
    const [column, row] = [Math.floor(size * random()), Math.floor(size * random())];
    if (!isWall(column, row))
      npcs.push({ x: column * TILE + 8 + Math.floor(16 * random()), y: row * TILE + 24, team: 0 });
  }
  return { world: "top", columns: size, rows: size, isWall, npcs };
}

/** 1,000 by 1,000 tiles, in rooms of 20 by 20. Two walls in three have a door. */
export function marchScene(count: number): Scene {
  const random = seeded();
  const hasDoor = Array.from({ length: 2 * 50 * 50 }, () => random() < 2 / 3);
  const isWall = (column: number, row: number) => {
    const [across, down] = [column % 20, row % 20];
    const room = 2 * (50 * Math.floor(row / 20) + Math.floor(column / 20));
    if (across === 0) return !(hasDoor[room] && down >> 1 === 5);
    return down === 0 && !(hasDoor[room + 1] && across >> 1 === 5);
  };
  const inRoom = () => (20 * Math.floor(50 * random()) + 2 + Math.floor(16 * random())) * TILE;
  const npcs = Array.from({ length: count }, () => ({ x: inRoom(), y: inRoom(), team: 0 }));
  return { world: "top", columns: 1000, rows: 1000, isWall, npcs };
}

export function playerStart(index: number): { x: number; y: number } {
  return { x: (9 + 32 * (index % 4)) * TILE, y: (18 + 64 * (index >> 2)) * TILE };
}

/** Each player runs round a square of 16 tiles between the pillars, at 128 pixels a second. */
export function playerMove(index: number, tick: number): { moveX: number; moveY: number } {
  const side = Math.floor(tick / 120) % 4;
  const [one, other] = [[1, 0, -1, 0][side], [0, 1, 0, -1][side]];
  return index % 2 ? { moveX: one, moveY: other } : { moveX: other, moveY: one };
}
