import type { TileChunk } from "../../../protocol/internal.js";
import type { Box, TileMap } from "../../../world/internal.js";
import { newCanvas, type Screen } from "../render/screen.js";
import type { Tiles } from "./tiles.js";

/** In the world's pixels. */
const SIDE = 256;
/** Of those that are out of sight. */
const MAX_SPARE_SQUARES = 32;

/** `context` is absent if no tile reaches it. `until` is when an animated tile in it next changes. */
interface Square {
  context?: CanvasRenderingContext2D;
  until: number;
  usedAt: number;
}

/** A tile layer, painted once in squares that are then drawn whole. */
export class TileLayer {
  private readonly squares = new Map<string, Square>();
  private readonly patches;
  private readonly reach: number;

  constructor(
    patches: TileChunk[],
    private readonly tiles: Tiles,
    private readonly grid: Pick<TileMap, "tileWidth" | "tileHeight">,
    private readonly order: string,
    private readonly opacity: number,
  ) {
    this.patches = patches.map((patch) => ({ ...patch, cells: unpack(patch) }));
    this.reach = tiles.reach;
  }

  /** Around all that it draws. */
  get bounds(): Box {
    const { patches, reach } = this;
    const { tileWidth, tileHeight } = this.grid;
    return {
      left: patches.reduce((least, { x }) => Math.min(least, x), Infinity) * tileWidth - reach,
      top: patches.reduce((least, { y }) => Math.min(least, y), Infinity) * tileHeight - reach,
      right: patches.reduce((most, { x, width }) => Math.max(most, x + width), -Infinity) * tileWidth + reach,
      bottom: patches.reduce((most, { y, height }) => Math.max(most, y + height), -Infinity) * tileHeight + reach,
    };
  }

  /** With the layer's 0, 0 at `x`, `y` of the world. */
  draw(screen: Screen, x: number, y: number, now: number): void {
    const { left, top, right, bottom } = screen.view;
    for (let row = Math.floor((top - y) / SIDE); row * SIDE < bottom - y; row++) {
      for (let column = Math.floor((left - x) / SIDE); column * SIDE < right - x; column++) {
        const key = `${column} ${row}`;
        const square = this.squares.get(key) ?? { until: -Infinity, usedAt: now };
        if (square.until <= now) this.paint(square, column * SIDE, row * SIDE, now);
        square.usedAt = now;
        this.squares.set(key, square);
        if (square.context) screen.put(square.context.canvas, x + column * SIDE, y + row * SIDE, SIDE, SIDE);
      }
    }
  }

  /** Call after each frame. */
  tidy(now: number): void {
    const spare = [...this.squares].filter(([, { usedAt }]) => usedAt !== now);
    spare.sort(([, a], [, b]) => b.usedAt - a.usedAt);
    for (const [key] of spare.slice(MAX_SPARE_SQUARES)) this.squares.delete(key);
  }

  private paint(square: Square, left: number, top: number, now: number): void {
    const { tileWidth, tileHeight } = this.grid;
    square.until = Infinity;
    square.context?.clearRect(0, 0, SIDE, SIDE);
    for (const { column, row, cell } of this.cellsNear(left, top)) {
      const { width, height, offset, frames } = this.tiles.of(cell);
      // The offset stretches with the tile.
      const x = column * tileWidth + (offset.x * width) / frames[0].width - left;
      const bottom = (row + 1) * tileHeight + (offset.y * height) / frames[0].height - top;
      const longer = Math.max(width, height);
      if (x >= SIDE || x + longer <= 0 || bottom <= 0 || bottom - longer >= SIDE) continue;
      square.context ??= Object.assign(newCanvas(SIDE, SIDE), {
        globalAlpha: this.opacity,
        imageSmoothingEnabled: false,
      });
      const leftMs = this.tiles.draw(square.context, cell, { x, y: bottom - height, width, height }, now);
      square.until = Math.min(square.until, now + leftMs);
    }
  }

  /** Those whose tiles may reach a square, in the order in which they are drawn. */
  private cellsNear(left: number, top: number) {
    const { reach } = this;
    const { tileWidth, tileHeight } = this.grid;
    const [firstColumn, endColumn] = [Math.floor((left - reach) / tileWidth), (left + SIDE + reach) / tileWidth];
    const [firstRow, endRow] = [Math.floor((top - reach) / tileHeight) - 1, (top + SIDE + reach) / tileHeight];
    const found = [];
    for (const { x, y, width, height, cells } of this.patches) {
      for (let row = Math.max(y, firstRow); row < Math.min(y + height, endRow); row++) {
        for (let column = Math.max(x, firstColumn); column < Math.min(x + width, endColumn); column++) {
          const cell = cells[(row - y) * width + column - x];
          if (cell) found.push({ column, row, cell });
        }
      }
    }
    const [across, down] = [this.order.startsWith("left") ? -1 : 1, this.order.endsWith("up") ? -1 : 1];
    return found.sort((a, b) => (a.row - b.row) * down || (a.column - b.column) * across);
  }
}

function unpack({ width, height, runs }: TileChunk): Uint32Array {
  const cells = new Uint32Array(width * height);
  let start = 0;
  for (let run = 0; run < runs.length; run += 2) {
    const end = start + runs[run + 1];
    cells.fill(runs[run], start, end);
    start = end;
  }
  return cells;
}
