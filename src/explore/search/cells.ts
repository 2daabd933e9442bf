import type { Look } from "../play/look.js";
import type { Move } from "../play/play.js";

/** A world that the search can go on from, as the moves that lead to it. */
export interface Cell {
  /** Undefined for a new world. */
  parent?: Cell;
  /** The first `count` of these lead here from the parent. Cells of one rollout share them. */
  moves: Move[];
  count: number;
  look: Look;
}

export function newWorld(): Cell {
  return { moves: [], count: 0, look: { tick: 0, facts: [], places: [], health: 0, distances: [], mustEscape: [] } };
}

/** The moves from an ancestor, or from a new world. */
export function movesTo(cell: Cell, from?: Cell): Move[] {
  const parts: Move[][] = [];
  for (let at: Cell | undefined = cell; at && at !== from; at = at.parent) parts.push(at.moves.slice(0, at.count));
  return parts.reverse().flat();
}

/** The saved worlds of the cells that were used last. Any other cell is played again from an ancestor that has one. */
export class Snapshots {
  bytes = 0;
  /** The least recently used is first. */
  private readonly byCell = new Map<Cell, Uint8Array>();

  constructor(private readonly maxBytes: number) {}

  /** The shortest way to a cell. */
  wayTo(cell: Cell): { snapshot?: Uint8Array; lead: Move[] } {
    let from: Cell | undefined = cell;
    while (from && !this.byCell.has(from)) from = from.parent;
    const snapshot = from && this.byCell.get(from);
    if (snapshot) this.keep(from!, snapshot);
    return { snapshot, lead: movesTo(cell, from) };
  }

  keep(cell: Cell, snapshot: Uint8Array): void {
    this.drop(cell);
    this.byCell.set(cell, snapshot);
    this.bytes += snapshot.length;
    for (const oldest of this.byCell.keys()) {
      if (this.bytes <= this.maxBytes) break;
      this.drop(oldest);
    }
  }

  private drop(cell: Cell): void {
    this.bytes -= this.byCell.get(cell)?.length ?? 0;
    this.byCell.delete(cell);
  }
}
