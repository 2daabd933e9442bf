import type { TileChunk } from "../../../protocol/internal.js";
import type { Box, TileMap } from "../../../world/internal.js";
import { newCanvas, type Screen } from "../render/screen.js";
import type { Tiles } from "./tiles.js";

/** The side of a chunk, in world pixels. */
const CHUNK_SIZE = 256;
/** How many chunks stay cached while they are out of view. */
const MAX_HIDDEN_CHUNKS = 32;

/** `context` is absent if no tile reaches it. `until` is when an animated tile in it next changes. */
interface Chunk {
  context?: CanvasRenderingContext2D;
  until: number;
  usedAt: number;
}

/** A tile layer, cached as square chunks. */
export class TileLayer {
  private readonly chunks = new Map<string, Chunk>();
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

  /** The box around everything that the layer draws. */
  get bounds(): Box {
    const { patches, reach } = this;
    const { tileWidth, tileHeight } = this.grid;
    return {
      left: patches.reduce((min, { x }) => Math.min(min, x), Infinity) * tileWidth - reach,
      top: patches.reduce((min, { y }) => Math.min(min, y), Infinity) * tileHeight - reach,
      right: patches.reduce((max, { x, width }) => Math.max(max, x + width), -Infinity) * tileWidth + reach,
      bottom: patches.reduce((max, { y, height }) => Math.max(max, y + height), -Infinity) * tileHeight + reach,
    };
  }

  /** Draws the layer with its origin at `x`, `y` of the world. */
  draw(screen: Screen, x: number, y: number, now: number): void {
    const { left, top, right, bottom } = screen.view;
    for (let row = Math.floor((top - y) / CHUNK_SIZE); row * CHUNK_SIZE < bottom - y; row++) {
      for (let column = Math.floor((left - x) / CHUNK_SIZE); column * CHUNK_SIZE < right - x; column++) {
        const key = `${column} ${row}`;
        const chunk = this.chunks.get(key) ?? { until: -Infinity, usedAt: now };
        if (chunk.until <= now) this.paint(chunk, column * CHUNK_SIZE, row * CHUNK_SIZE, now);
        chunk.usedAt = now;
        this.chunks.set(key, chunk);
        if (chunk.context)
          screen.put(chunk.context.canvas, x + column * CHUNK_SIZE, y + row * CHUNK_SIZE, CHUNK_SIZE, CHUNK_SIZE);
      }
    }
  }

  /** Drops the chunks that have been out of view the longest. Call it after each frame. */
  evict(now: number): void {
    const hidden = [...this.chunks].filter(([, { usedAt }]) => usedAt !== now);
    hidden.sort(([, a], [, b]) => b.usedAt - a.usedAt);
    for (const [key] of hidden.slice(MAX_HIDDEN_CHUNKS)) this.chunks.delete(key);
  }

  private paint(chunk: Chunk, left: number, top: number, now: number): void {
    const { tileWidth, tileHeight } = this.grid;
    chunk.until = Infinity;
    chunk.context?.clearRect(0, 0, CHUNK_SIZE, CHUNK_SIZE);
    for (const { column, row, cell } of this.cellsNear(left, top)) {
      const { width, height, offset, frames } = this.tiles.of(cell);
      // The offset stretches with the tile.
      const x = column * tileWidth + (offset.x * width) / frames[0].width - left;
      const bottom = (row + 1) * tileHeight + (offset.y * height) / frames[0].height - top;
      const longer = Math.max(width, height);
      if (x >= CHUNK_SIZE || x + longer <= 0 || bottom <= 0 || bottom - longer >= CHUNK_SIZE) continue;
      chunk.context ??= Object.assign(newCanvas(CHUNK_SIZE, CHUNK_SIZE), {
        globalAlpha: this.opacity,
        imageSmoothingEnabled: false,
      });
      const leftMs = this.tiles.draw(chunk.context, cell, { x, y: bottom - height, width, height }, now);
      chunk.until = Math.min(chunk.until, now + leftMs);
    }
  }

  /** The cells whose tiles may overlap a chunk, in drawing order. */
  private cellsNear(left: number, top: number) {
    const { reach } = this;
    const { tileWidth, tileHeight } = this.grid;
    const [firstColumn, endColumn] = [Math.floor((left - reach) / tileWidth), (left + CHUNK_SIZE + reach) / tileWidth];
    const [firstRow, endRow] = [Math.floor((top - reach) / tileHeight) - 1, (top + CHUNK_SIZE + reach) / tileHeight];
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
