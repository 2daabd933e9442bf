import type { Point } from "../movement/movement.js";
import type { Collider } from "../terrain/collider.js";

/** A node's column and row are its `x` and `y`. */
export type Node = Point;

/** Where bodies of one size can stand. A node is a block of whole tiles that holds such a body, known by its top left tile. */
export class Nodes {
  readonly columnsWide: number;
  readonly rowsHigh: number;
  /** How many nodes there are across all copies of the map, and down it. */
  readonly columns: number;
  readonly rows: number;
  readonly tileWidth: number;
  readonly tileHeight: number;
  /** From a node's corner to the feet of a body in its middle. */
  private readonly offsetX: number;
  private readonly offsetY: number;

  constructor(readonly collider: Collider) {
    const { halfWidth, height, terrain } = collider;
    this.tileWidth = terrain.map.tileWidth;
    this.tileHeight = terrain.map.tileHeight;
    this.columnsWide = Math.ceil((2 * halfWidth) / this.tileWidth);
    this.rowsHigh = Math.ceil(height / this.tileHeight);
    this.columns = terrain.map.columns * terrain.copies - this.columnsWide + 1;
    this.rows = terrain.map.rows - this.rowsHigh + 1;
    this.offsetX = (this.columnsWide * this.tileWidth) >> 1;
    this.offsetY = (this.rowsHigh * this.tileHeight + height) >> 1;
  }

  columnOf(x: number): number {
    return Math.floor((x - this.offsetX) / this.tileWidth + 0.5) | 0;
  }

  rowOf(y: number): number {
    return Math.floor((y - this.offsetY) / this.tileHeight + 0.5) | 0;
  }

  xOf(column: number): number {
    return column * this.tileWidth + this.offsetX;
  }

  yOf(row: number): number {
    return row * this.tileHeight + this.offsetY;
  }

  /** Solid entities count as walls. */
  isOpen(column: number, row: number): boolean {
    const x = this.xOf(column);
    const y = this.yOf(row);
    return this.collider.isClearBetween(x, y, x, y);
  }

  /** The point, if a body can go there straight from a node; or else where it stops when it slides that way along the walls. */
  approach(node: Node, to: Point): Point {
    const { collider } = this;
    const [fromX, fromY] = [this.xOf(node.x), this.yOf(node.y)];
    if (collider.isClearLine(fromX, fromY, to.x, to.y)) return to;
    const direction = to.x < fromX ? -1 : 1;
    const x = fromX + direction * collider.toWall(fromX, fromY, direction, Math.abs(to.x - fromX));
    const y =
      to.y < fromY
        ? fromY - collider.toCeiling(x, fromY, fromY - to.y)
        : fromY + collider.toFloor(x, fromY, to.y - fromY, false);
    return { x, y: collider.isClearLine(fromX, fromY, x, y) ? y : fromY };
  }
}
