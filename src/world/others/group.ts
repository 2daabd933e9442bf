import type { PointGrid } from "../spatial/point-grid.js";
import type { Census } from "./census.js";

/** The entries of a census that pass a test. They are listed only once that is asked for. */
export class Group {
  /** For `Places`: where the members stand, the number of the layout that it is of, and the work of searches in it. */
  grid: PointGrid | undefined = undefined;
  gridLayout = -1;
  workLayout = -1;
  work = 0;
  lastWork = 0;
  private list: readonly number[] | undefined = undefined;
  /** The refs that have joined or left since `list` was made, each with whether it is now a member. */
  private readonly changes = new Map<number, boolean>();

  constructor(
    private readonly census: Census,
    readonly includes: (entry: number) => boolean,
  ) {}

  /** In ascending order. A list that has been given out never changes. */
  get refs(): readonly number[] {
    const { changes } = this;
    if (this.list && changes.size === 0) return this.list;
    const all = this.list
      ? [...this.list.filter((ref) => !changes.has(ref)), ...[...changes.keys()].filter((ref) => changes.get(ref))]
      : this.census.refs.filter((ref, entry) => ref !== 0 && this.includes(entry));
    changes.clear();
    return (this.list = all.sort((a, b) => a - b));
  }

  /** No less than the number of members. */
  get maxSize(): number {
    return this.list ? this.list.length + this.changes.size : this.census.size;
  }

  note(entry: number, isMember: boolean): void {
    if (!this.list || !this.includes(entry)) return;
    this.changes.set(this.census.refs[entry], isMember);
    if (this.changes.size <= this.census.size) return;
    this.list = undefined;
    this.changes.clear();
  }
}
