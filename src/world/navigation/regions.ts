import type { Box } from "../terrain/map.js";
import type { Node, Nodes } from "./nodes.js";

/** A sector is 32 by 32 nodes. */
export const SECTOR_BITS = 5;
const SIDE = 1 << SECTOR_BITS;
const IN_SECTOR = SIDE - 1;
const UNLABELLED = 0xffff;
/** A point in a wall stands for an open node up to so many nodes away. */
const MAX_SNAP = 2;
/** A node takes two bytes, for each size of body. */
const MAX_PREPARED_NODES = 4_000_000;

/** Open nodes of one sector that can be reached from each other within it. Its `x` and `y` are the node nearest its centre. */
export interface Region extends Node {
  /** Of its nodes, edges included. */
  box: Box;
  /** The regions that touch it, and then those that a corner of its sector leads to. Each is found when first needed. */
  sides: Region[] | undefined;
  links: Region[] | undefined;
}

interface Sector {
  /** By node: 0 if it is shut, and else one more than the index of its region. */
  labels: Uint16Array;
  regions: Region[];
}

const pending = new Uint16Array(SIDE * SIDE);

/** The coarse map that long paths are found on. A sector is worked out when first needed, from the walls alone. */
export class Regions {
  private readonly sectors = new Map<number, Sector>();
  private readonly sectorRows: number;
  private lastKey = -1;
  private last!: Sector;

  constructor(readonly nodes: Nodes) {
    this.sectorRows = (Math.max(0, nodes.rows) >> SECTOR_BITS) + 1;
    nodes.collider.blocks.listeners.push((block) => this.forget(block));
  }

  /** Works out a map that is not too large ahead of time, so that the first searches do not stall a tick. It yields after each sector. */
  *prepare(): Generator<void> {
    const { columns, rows } = this.nodes;
    if (columns * rows > MAX_PREPARED_NODES) return;
    for (let column = 0; column < columns; column += SIDE) {
      for (let row = 0; row < rows; row += SIDE) {
        this.labelAt(column, row);
        for (const region of this.last.regions) this.linksOf(region);
        yield;
      }
    }
  }

  isOpen(column: number, row: number): boolean {
    return this.labelAt(column, row) !== 0;
  }

  regionAt(column: number, row: number): Region | undefined {
    const label = this.labelAt(column, row);
    return label === 0 ? undefined : this.last.regions[label - 1];
  }

  /** The node of a body with its feet at a point. If that is shut, the nearest open one, on the side of `from` in a tie. */
  nodeFor(x: number, y: number, from?: Node): Node {
    const { nodes } = this;
    const own = {
      x: Math.max(0, Math.min(nodes.columns - 1, nodes.columnOf(x))),
      y: Math.max(0, Math.min(nodes.rows - 1, nodes.rowOf(y))),
    };
    if (this.isOpen(own.x, own.y)) return own;
    let best = own;
    let bestCost = Infinity;
    for (let row = own.y - MAX_SNAP; row <= own.y + MAX_SNAP; row++) {
      for (let column = own.x - MAX_SNAP; column <= own.x + MAX_SNAP; column++) {
        if (!this.isOpen(column, row)) continue;
        const detour = from ? Math.abs(column - from.x) + Math.abs(row - from.y) : 0;
        const cost = Math.abs(nodes.xOf(column) - x) + Math.abs(nodes.yOf(row) - y) + detour / 1024;
        if (cost < bestCost) [best, bestCost] = [{ x: column, y: row }, cost];
      }
    }
    return best;
  }

  linksOf(region: Region): Region[] {
    const isDiagonal = ({ x, y }: Region) => (x ^ region.x) >> SECTOR_BITS !== 0 && (y ^ region.y) >> SECTOR_BITS !== 0;
    const sides = this.sidesOf(region);
    return (region.links ??= [
      ...new Set([...sides, ...sides.flatMap((side) => this.sidesOf(side).filter(isDiagonal))]),
    ]);
  }

  private sidesOf(region: Region): Region[] {
    if (region.sides) return region.sides;
    const found = new Set<Region | undefined>();
    const [left, top] = [region.x & ~IN_SECTOR, region.y & ~IN_SECTOR];
    const cross = (column: number, row: number, dx: number, dy: number) => {
      const own = Array.from({ length: SIDE }, (_, i) => this.regionAt(column + i * dy * dy, row + i * dx * dx));
      own.forEach(
        (at, i) => at === region && found.add(this.regionAt(column + dx + i * dy * dy, row + dy + i * dx * dx)),
      );
    };
    if (region.box.left === left) cross(left, top, -1, 0);
    if (region.box.right === left + IN_SECTOR) cross(left + IN_SECTOR, top, 1, 0);
    if (region.box.top === top) cross(left, top, 0, -1);
    if (region.box.bottom === top + IN_SECTOR) cross(left, top + IN_SECTOR, 0, 1);
    return (region.sides = [...found].filter((side) => side !== undefined));
  }

  private labelAt(column: number, row: number): number {
    if (column < 0 || row < 0 || column >= this.nodes.columns || row >= this.nodes.rows) return 0;
    const key = (column >> SECTOR_BITS) * this.sectorRows + (row >> SECTOR_BITS);
    if (key !== this.lastKey) {
      if (!this.sectors.has(key)) this.sectors.set(key, this.label(column & ~IN_SECTOR, row & ~IN_SECTOR));
      this.last = this.sectors.get(key)!;
      this.lastKey = key;
    }
    return this.last.labels[((row & IN_SECTOR) << SECTOR_BITS) | (column & IN_SECTOR)];
  }

  private label(left: number, top: number): Sector {
    const labels = new Uint16Array(SIDE * SIDE);
    for (let at = 0; at < labels.length; at++)
      if (this.nodes.isOpen(left + (at & IN_SECTOR), top + (at >> SECTOR_BITS))) labels[at] = UNLABELLED;
    const regions: Region[] = [];
    for (let at = 0; at < labels.length; at++)
      if (labels[at] === UNLABELLED) regions.push(regionOf(flood(labels, at, regions.length + 1), left, top));
    return { labels, regions };
  }

  /** For a solid entity that has come or gone. */
  private forget(block: Box): void {
    const { tileWidth, tileHeight, columnsWide, rowsHigh } = this.nodes;
    const [left, right] = [block.left / tileWidth - columnsWide, block.right / tileWidth].map(
      (at) => at >> SECTOR_BITS,
    );
    const [top, bottom] = [block.top / tileHeight - rowsHigh, block.bottom / tileHeight].map((at) => at >> SECTOR_BITS);
    for (let column = left - 1; column <= right + 1; column++) {
      for (let row = Math.max(0, top - 1); row <= Math.min(this.sectorRows - 1, bottom + 1); row++) {
        const key = column * this.sectorRows + row;
        for (const region of this.sectors.get(key)?.regions ?? []) region.sides = region.links = undefined;
        if (column >= left && column <= right && row >= top && row <= bottom) this.sectors.delete(key);
      }
    }
    this.lastKey = -1;
  }
}

/** Labels all that can be reached from `start`, and returns those nodes. They are good until the next call. */
function flood(labels: Uint16Array, start: number, label: number): Uint16Array {
  let count = 0;
  const visit = (at: number) => {
    if (labels[at] !== UNLABELLED) return;
    labels[at] = label;
    pending[count++] = at;
  };
  visit(start);
  for (let next = 0; next < count; next++) {
    const at = pending[next];
    if ((at & IN_SECTOR) > 0) visit(at - 1);
    if ((at & IN_SECTOR) < IN_SECTOR) visit(at + 1);
    if (at >= SIDE) visit(at - SIDE);
    if (at + SIDE < labels.length) visit(at + SIDE);
  }
  return pending.subarray(0, count);
}

function regionOf(members: Uint16Array, left: number, top: number): Region {
  const box = { left: left + SIDE, right: left, top: top + SIDE, bottom: top };
  for (const at of members) {
    box.left = Math.min(box.left, left + (at & IN_SECTOR));
    box.right = Math.max(box.right, left + (at & IN_SECTOR));
    box.top = Math.min(box.top, top + (at >> SECTOR_BITS));
    box.bottom = Math.max(box.bottom, top + (at >> SECTOR_BITS));
  }
  const [centreX, centreY] = [(box.left + box.right) / 2 - left, (box.top + box.bottom) / 2 - top];
  const offset = (at: number) => Math.abs((at & IN_SECTOR) - centreX) + Math.abs((at >> SECTOR_BITS) - centreY);
  let centre = members[0];
  for (const at of members) if (offset(at) < offset(centre)) centre = at;
  return { x: left + (centre & IN_SECTOR), y: top + (centre >> SECTOR_BITS), box, sides: undefined, links: undefined };
}
