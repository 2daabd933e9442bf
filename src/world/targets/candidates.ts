import { PointGrid } from "../spatial/point-grid.js";

const STACK_SLOTS = 1024;
/** In place of the team of one that nobody may choose. */
export const HIDDEN = 255;

/** Those whom hunters may want in this tick. A point's value in the grid is its index in the lists here. */
export class Candidates {
  readonly grid: PointGrid;
  readonly refs: number[] = [];
  readonly teams: number[] = [];
  /** How far its middle is above its feet. */
  readonly middles: number[] = [];
  /** By the grid's order: the nearest index on each side that holds another team, so that a run of friends is one step. */
  readonly otherTeamLeft: number[] = [];
  readonly otherTeamRight: number[] = [];
  /** The team of them all, or -1 if they are of several. */
  onlyTeam = -1;
  /** By a hash of its position, the last that was added there. */
  private stacks: Int32Array | undefined;

  constructor(height: number) {
    this.grid = new PointGrid(height);
  }

  /** Of teammates of one height on one pixel only the lowest ref can be chosen, so a heap costs a search no more than one. */
  add(ref: number, team: number, x: number, y: number, middle: number): void {
    const { grid } = this;
    let index = grid.count;
    if (index >= STACK_SLOTS / 32) {
      const stacks = (this.stacks ??= new Int32Array(STACK_SLOTS));
      const slot = (x + 37 * y + 331 * team + 7 * middle) & (STACK_SLOTS - 1);
      const other = stacks[slot];
      const isThere = other < index && grid.xs[other] === x && grid.ys[other] === y;
      if (isThere && this.teams[other] === team && this.middles[other] === middle) {
        if (this.refs[other] < ref) return;
        index = other;
      } else stacks[slot] = index;
    }
    if (index === grid.count) grid.add(x, y, index);
    this.onlyTeam = grid.count === 1 || this.onlyTeam === team ? team : -1;
    this.refs[index] = ref;
    this.teams[index] = team;
    this.middles[index] = middle;
  }

  /** Call once all have been added. */
  sort(): void {
    const { grid, teams, otherTeamLeft, otherTeamRight } = this;
    if (grid.count === 0) return;
    grid.sort();
    if (this.onlyTeam >= 0) return;
    const { count, values } = grid;
    for (let i = 0; i < count; i++) {
      otherTeamLeft[i] = i > 0 && teams[values[i - 1]] === teams[values[i]] ? otherTeamLeft[i - 1] : i - 1;
      otherTeamRight[i] = i + 1;
    }
    for (let i = count - 2; i >= 0; i--)
      if (teams[values[i + 1]] === teams[values[i]]) otherTeamRight[i] = otherTeamRight[i + 1];
  }
}
