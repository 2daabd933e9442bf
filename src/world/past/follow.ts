import type { Body } from "../entities/body.js";
import type { Movement, Point } from "../movement/movement.js";
import * as steering from "../movement/steering.js";
import type { Nodes } from "../navigation/nodes.js";

/* `follow` under the rule `straightWays`: one step at a time, down a breadth-first search from the target. */

/** A search covers the tiles within this many of its goal, and so visits at most 6,561. */
const REACH = 40;
const SIDE = 2 * REACH + 1;
const UNREACHED = 0xffff;
/** Diagonals first, and then the four that a search spreads by. */
const STEPS = [
  [1, 1],
  [1, -1],
  [-1, 1],
  [-1, -1],
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];
const MAX_KEPT = 512;

const searches = new WeakMap<Nodes, Map<string, Uint16Array>>();

export function followByTiles(movement: Movement, body: Body, x: number, y: number, speed: number): void {
  const next = nextPoint(movement.navigator!.nodes, body, { x, y });
  if (!next) return steering.setVelocity(movement, body, 0, 0);
  steering.goTo(movement, body, next.x, next.y, speed);
  body.following = next.x === x && next.y === y ? 0 : 1;
}

function nextPoint(nodes: Nodes, from: Point, goal: Point): Point | undefined {
  const feetAt = (column: number, row: number) => ({ x: nodes.xOf(column), y: nodes.yOf(row) });
  const [goalColumn, goalRow] = nodeFor(nodes, goal);
  const [column, row] = [nodes.columnOf(from.x), nodes.rowOf(from.y)];
  const [across, down] = [column - goalColumn, row - goalRow];
  const apart = Math.abs(across) + Math.abs(down);
  const isGoalBest = () =>
    nodes.collider.isClearBetween(goal.x, goal.y, goal.x, goal.y) || !nodes.isOpen(goalColumn, goalRow);
  if (apart <= 1) return apart === 0 || isGoalBest() ? goal : feetAt(goalColumn, goalRow);
  if (Math.abs(across) >= REACH || Math.abs(down) >= REACH) return undefined;

  const distances = search(nodes, goalColumn, goalRow);
  const at = (dx: number, dy: number) => distances[(down + dy + REACH) * SIDE + across + dx + REACH];
  let best = [0, 0];
  for (const [dx, dy] of STEPS) {
    const cutsWall = dx !== 0 && dy !== 0 && (at(dx, 0) === UNREACHED || at(0, dy) === UNREACHED);
    if (at(dx, dy) < at(best[0], best[1]) && !cutsWall) best = [dx, dy];
  }
  return best[0] === 0 && best[1] === 0 ? undefined : feetAt(column + best[0], row + best[1]);
}

function nodeFor(nodes: Nodes, goal: Point): [column: number, row: number] {
  let best: [number, number] = [nodes.columnOf(goal.x), nodes.rowOf(goal.y)];
  if (nodes.isOpen(...best)) return best;
  const [lastColumn, lastRow] = [Math.floor(goal.x / nodes.tileWidth), Math.floor((goal.y - 1) / nodes.tileHeight)];
  let nearest = Infinity;
  for (let row = Math.max(Math.min(lastRow - nodes.rowsHigh + 1, best[1]), lastRow - REACH); row <= lastRow; row++) {
    for (let column = lastColumn - Math.min(nodes.columnsWide - 1, REACH); column <= lastColumn; column++) {
      const distance = Math.abs(nodes.xOf(column) - goal.x) + Math.abs(nodes.yOf(row) - goal.y);
      if (distance < nearest && nodes.isOpen(column, row)) [best, nearest] = [[column, row], distance];
    }
  }
  return best;
}

function search(nodes: Nodes, goalColumn: number, goalRow: number): Uint16Array {
  if ((searches.get(nodes)?.size ?? MAX_KEPT) >= MAX_KEPT) searches.set(nodes, new Map());
  const key = `${goalColumn} ${goalRow} ${nodes.collider.blocks.version}`;
  const kept = searches.get(nodes)!;
  if (kept.has(key)) return kept.get(key)!;
  const distances = new Uint16Array(SIDE * SIDE).fill(UNREACHED);
  const queue = [REACH * SIDE + REACH];
  distances[queue[0]] = 0;
  for (const from of queue) {
    for (const [dx, dy] of STEPS.slice(4)) {
      const [x, y] = [(from % SIDE) + dx, Math.floor(from / SIDE) + dy];
      if (x < 0 || x >= SIDE || distances[y * SIDE + x] !== UNREACHED) continue;
      if (!nodes.isOpen(goalColumn + x - REACH, goalRow + y - REACH)) continue;
      distances[y * SIDE + x] = distances[from] + 1;
      queue.push(y * SIDE + x);
    }
  }
  kept.set(key, distances);
  return distances;
}
