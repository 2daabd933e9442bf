import { copiedInto } from "../../fsm/internal.js";
import { PointGrid } from "../spatial/point-grid.js";

/** Bodies start to press on each other at this many times their spacing, so that a pressed crowd stands at about it. */
const ROOM = 1.15;
/** The strain of an overlap is this times its cube, over the room. With a cube, a deep crowd is not crushed. */
const STIFFNESS = 10;
/** In a heap, a body heeds only so many in each row, which bounds its cost. */
const MAX_PER_ROW = 16;
const MAX_NEIGHBOURS = 64;

/**
 * The middles of all who keep apart, and how hard they press on one of them. It is filled afresh in each tick. After `sort`, a
 * member is known by its index in the grid's order.
 */
export class Crowd {
  /** A point's value is the order in which it was added. */
  readonly grid: PointGrid;
  /** Where each will be after this tick, once it has had its turn. */
  xs = new Int32Array(0);
  ys = new Int32Array(0);
  /** By the order in which they were added, their indexes. */
  indexes = new Int32Array(0);
  /** What `findNeighbours` has found. The first `neighbourCount` are in use. */
  readonly neighbours = new Int32Array(MAX_NEIGHBOURS + MAX_PER_ROW);
  neighbourCount = 0;
  /**
   * What `measure` has found: the strain, the way in which it falls fastest, and how fast that slope changes.
   * They start as fractions so that V8 stores them as doubles from the first.
   */
  strain = 0.5;
  pushX = 0.5;
  pushY = 0.5;
  stiffness = 0.5;
  private addedRooms = new Float64Array(0);
  private rooms = new Float64Array(0);
  /** For each neighbour: the way from it to the member, and the distance at which they start to press. */
  private readonly apartX = new Float64Array(MAX_NEIGHBOURS + MAX_PER_ROW);
  private readonly apartY = new Float64Array(MAX_NEIGHBOURS + MAX_PER_ROW);
  private readonly pairRooms = new Float64Array(MAX_NEIGHBOURS + MAX_PER_ROW);
  private readonly maxRoom: number;
  /** What the member's strain is multiplied by. It is smaller for one with more room. */
  private weight = 0.5;

  constructor(height: number, maxSpacing: number) {
    this.maxRoom = Math.ceil(ROOM * maxSpacing);
    this.grid = new PointGrid(height, Math.max(4, 32 - Math.clz32(this.maxRoom)));
  }

  add(x: number, y: number, spacing: number): void {
    const index = this.grid.count;
    if (index === this.rooms.length) {
      const capacity = 8 + 2 * index;
      this.addedRooms = copiedInto(new Float64Array(capacity), this.addedRooms);
      this.rooms = new Float64Array(capacity);
      [this.xs, this.ys, this.indexes] = [new Int32Array(capacity), new Int32Array(capacity), new Int32Array(capacity)];
    }
    this.addedRooms[index] = ROOM * spacing;
    this.grid.add(x, y, index);
  }

  sort(): void {
    const { grid, xs, ys, rooms, addedRooms, indexes } = this;
    grid.sort();
    for (let i = 0; i < grid.count; i++) {
      xs[i] = grid.xs[i];
      ys[i] = grid.ys[i];
      rooms[i] = addedRooms[grid.values[i]];
      indexes[grid.values[i]] = i;
    }
  }

  /** Those that a member could press on after going `step` pixels. */
  findNeighbours(member: number, step: number): void {
    const { grid, xs, ys, rooms, neighbours, apartX, apartY, pairRooms } = this;
    const sorted = grid.xs;
    const x = xs[member];
    const y = ys[member];
    const ownRoom = rooms[member];
    const reach = this.maxRoom + step;
    const lastRow = Math.min(grid.lastRow, grid.rowOf(y + reach));
    let count = 0;
    for (let row = Math.max(grid.firstRow, grid.rowOf(y - reach)); row <= lastRow && count < MAX_NEIGHBOURS; row++) {
      const rowEnd = grid.startOf(row + 1);
      let i = grid.firstFrom(row, x - reach);
      if (i + MAX_PER_ROW < rowEnd && sorted[i + MAX_PER_ROW] < x + reach)
        i = Math.max(i, grid.firstFrom(row, x) - MAX_PER_ROW / 2);
      for (const end = Math.min(rowEnd, i + MAX_PER_ROW); i < end && sorted[i] < x + reach; i++) {
        const dx = x - xs[i];
        const dy = y - ys[i];
        const room = ownRoom > rooms[i] ? ownRoom : rooms[i];
        neighbours[count] = i;
        apartX[count] = dx;
        apartY[count] = dy;
        pairRooms[count] = room;
        // Counted with arithmetic, since the processor could not predict an `if` here.
        count += Number(dx * dx + dy * dy < (room + step) * (room + step)) & Number(i !== member);
      }
    }
    this.neighbourCount = count;
    this.weight = STIFFNESS / ownRoom;
  }

  /** Leaves out one neighbour, by its place in the list. The last takes that place. */
  dropNeighbour(at: number): void {
    const last = --this.neighbourCount;
    this.neighbours[at] = this.neighbours[last];
    this.apartX[at] = this.apartX[last];
    this.apartY[at] = this.apartY[last];
    this.pairRooms[at] = this.pairRooms[last];
  }

  /** The strain on the member after a move. */
  strainAfter(dx: number, dy: number): number {
    const { apartX, apartY, pairRooms, neighbourCount } = this;
    let strain = 0;
    for (let i = 0; i < neighbourCount; i++) {
      const x = apartX[i] + dx;
      const y = apartY[i] + dy;
      const overlap = atLeastZero(pairRooms[i] - Math.sqrt(x * x + y * y));
      strain += overlap * overlap * overlap;
    }
    return this.weight * strain;
  }

  /** A neighbour on the very same spot pushes it no way at all. */
  measure(): void {
    const { apartX, apartY, pairRooms, neighbourCount, weight } = this;
    let [strain, pushX, pushY, stiffness] = [0, 0, 0, 0];
    for (let i = 0; i < neighbourCount; i++) {
      const apart = Math.sqrt(apartX[i] * apartX[i] + apartY[i] * apartY[i]);
      const overlap = atLeastZero(pairRooms[i] - apart);
      const force = (overlap * overlap) / (apart + 0.01);
      strain += overlap * overlap * overlap;
      pushX += apartX[i] * force;
      pushY += apartY[i] * force;
      stiffness += overlap;
    }
    this.strain = weight * strain;
    this.pushX = 3 * weight * pushX;
    this.pushY = 3 * weight * pushY;
    this.stiffness = 3 * weight * stiffness;
  }
}

/** Unlike `Math.max`, it compiles to no branch. */
function atLeastZero(value: number): number {
  return (value + Math.abs(value)) / 2;
}
