import type { Node } from "./nodes.js";
import type { Regions } from "./regions.js";

/** A field covers the nodes within this many of its goal. */
const REACH = 127;
const SHUT = 0xffff;
/** A waypoint is up to this many steps down the field. */
const LOOK_AHEAD = 12;

/**
 * The steps to one goal from every node near it, which all who follow one player share. It spreads breadth first, and only
 * as far as it is asked. What it gives depends on its goal and the walls alone, so keeping it changes no result.
 */
export class FlowField {
  goal: Node = { x: -1, y: -1 };
  /** What `find` found, in nodes: the furthest on the way that is in a clear line, and the very next. */
  readonly waypoint = { x: 0, y: 0 };
  readonly next = { x: 0, y: 0 };
  private wallsVersion = -1;
  /** The window has a border of shut nodes. */
  private left = 0;
  private top = 0;
  private readonly width: number;
  private readonly height: number;
  /** By node: one more than its steps to the goal, or SHUT, or 0 if the field has not spread to it. */
  private readonly steps: Uint16Array;
  /** By node: the indexes of its waypoint and, in the upper half, of its next node. 0 until they are asked for. */
  private readonly ways: Int32Array;
  private readonly queue: Uint16Array;
  private head = 0;
  private tail = 0;
  private readonly trail = new Uint16Array(LOOK_AHEAD);

  constructor(private readonly regions: Regions) {
    const { columns, rows } = regions.nodes;
    [this.width, this.height] = [columns, rows].map((size) => Math.min(2 * REACH, Math.max(1, size)) + 2);
    this.steps = new Uint16Array(this.width * this.height);
    this.ways = new Int32Array(this.steps.length);
    this.queue = new Uint16Array(this.steps.length);
  }

  /** Starts afresh, unless it already leads there. */
  leadTo(goal: Node): void {
    const { steps, ways, queue, width, height } = this;
    const { columns, rows, collider } = this.regions.nodes;
    if (goal.x === this.goal.x && goal.y === this.goal.y && this.wallsVersion === collider.blocks.version) return;
    this.goal = goal;
    this.wallsVersion = collider.blocks.version;
    this.left = Math.max(0, Math.min(columns - width + 2, goal.x - REACH)) - 1;
    this.top = Math.max(0, Math.min(rows - height + 2, goal.y - REACH)) - 1;
    for (let i = 0; i < this.tail; i++) ways[queue[i]] = 0;
    steps.fill(0).fill(SHUT, 0, width).fill(SHUT, -width);
    for (let row = 1; row < height; row++) steps[row * width - 1] = steps[row * width] = SHUT;
    queue[0] = (goal.y - this.top) * width + goal.x - this.left;
    steps[queue[0]] = 1;
    this.head = 0;
    this.tail = 1;
  }

  /** Sets `waypoint` and `next` for a node. Returns false if the field has no way from there. */
  find(column: number, row: number): boolean {
    const { width, left, top } = this;
    if (column <= left || row <= top || column >= left + width - 1 || row >= top + this.height - 1) return false;
    const at = (row - top) * width + column - left;
    if (this.ways[at] === 0 && !this.findWay(at)) return false;
    this.toNode(this.ways[at] & 0xffff, this.waypoint);
    this.toNode(this.ways[at] >>> 16, this.next);
    return true;
  }

  private toNode(at: number, node: Node): void {
    const row = (at / this.width) | 0;
    node.x = this.left + at - row * this.width;
    node.y = this.top + row;
  }

  private findWay(at: number): boolean {
    const { steps, trail, waypoint, next } = this;
    const { nodes } = this.regions;
    while (steps[at] === 0 && this.head < this.tail) this.spread();
    if (steps[at] === 0 || steps[at] === SHUT) return false;
    this.toNode(at, next);
    const [x, y] = [nodes.xOf(next.x), nodes.yOf(next.y)];
    let count = this.descend(at, this.goal.x - next.x, this.goal.y - next.y);
    for (; count > 1; count >>= 1) {
      this.toNode(trail[count - 1], waypoint);
      if (nodes.collider.isClearLine(x, y, nodes.xOf(waypoint.x), nodes.yOf(waypoint.y))) break;
    }
    this.ways[at] = count === 0 ? at | (at << 16) : trail[count - 1] | (trail[0] << 16);
    return true;
  }

  private spread(): void {
    const { width } = this;
    const at = this.queue[this.head++];
    const row = (at / width) | 0;
    const x = this.left + at - row * width;
    const y = this.top + row;
    const step = this.steps[at] + 1;
    this.visit(at + 1, x + 1, y, step);
    this.visit(at - 1, x - 1, y, step);
    this.visit(at + width, x, y + 1, step);
    this.visit(at - width, x, y - 1, step);
  }

  private visit(at: number, column: number, row: number, step: number): void {
    if (this.steps[at] !== 0) return;
    const isOpen = this.regions.isOpen(column, row);
    this.steps[at] = isOpen ? step : SHUT;
    if (isOpen) this.queue[this.tail++] = at;
  }

  /** Fills `trail`, and returns its length. Where it has a choice, it keeps to the straight line towards the goal. */
  private descend(from: number, toGoalX: number, toGoalY: number): number {
    const { steps, width, trail } = this;
    let [at, across, down, count] = [from, 0, 0, 0];
    while (count < LOOK_AHEAD && steps[at] > 1) {
      const lower = steps[at] - 1;
      const dx = steps[at + 1] === lower ? 1 : steps[at - 1] === lower ? -1 : 0;
      const dy = steps[at + width] === lower ? 1 : steps[at - width] === lower ? -1 : 0;
      const offAcross = Math.abs((across + dx) * toGoalY - down * toGoalX);
      const offDown = Math.abs(across * toGoalY - (down + dy) * toGoalX);
      const goesAcross = dy === 0 || (dx !== 0 && offAcross <= offDown);
      if (goesAcross) across += dx;
      else down += dy;
      at += goesAcross ? dx : dy * width;
      trail[count++] = at;
    }
    return count;
  }
}
