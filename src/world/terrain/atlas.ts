import { type Place, Tile } from "./map.js";
import type { Terrain } from "./terrain.js";

type Corner = readonly [x: number, y: number];

/** What machines can ask of a map. A point is taken as feet are, so it is in what is just above it. */
export interface MapView {
  inWall(x: number, y: number): boolean;
  inArea(x: number, y: number, name: string): boolean;
  /** The points of all objects that have this name, in the copy of the map that starts at `origin`. */
  points(name: string, origin: number): readonly Corner[];
}

/** The walls and the named shapes of a world's map. None of them ever changes. */
export class Atlas implements MapView {
  private readonly byName = new Map<string, { points: Corner[]; areas: Corner[][] }>();

  constructor(
    private readonly terrain: Terrain,
    private readonly places: Place[] = [],
  ) {}

  inWall(x: number, y: number): boolean {
    const { tileWidth, tileHeight } = this.terrain.map;
    return this.terrain.tile(Math.floor(x / tileWidth), Math.ceil(y / tileHeight) - 1) === Tile.Solid;
  }

  inArea(x: number, y: number, name: string): boolean {
    const { width, mapWidth } = this.terrain;
    if (x < 0 || x >= width) return false;
    return this.shapesOf(name).areas.some((corners) => encloses(corners, x % mapWidth, y));
  }

  points(name: string, origin: number): readonly Corner[] {
    const { points } = this.shapesOf(name);
    return origin === 0 ? points : points.map(([x, y]) => [origin + x, y]);
  }

  private shapesOf(name: string) {
    if (!this.byName.has(name)) {
      const named = this.places.filter((place) => place.name === name);
      this.byName.set(name, {
        points: named.flatMap(({ x, y, points }): Corner[] => points ?? [[x, y]]),
        areas: named.filter(({ isArea }) => isArea).map(({ points }) => points!),
      });
    }
    return this.byName.get(name)!;
  }
}

/** A ray from a point inside crosses an odd number of edges. */
function encloses(corners: Corner[], x: number, y: number): boolean {
  let isInside = false;
  let [fromX, fromY] = corners[corners.length - 1];
  for (const [toX, toY] of corners) {
    if (fromY < y !== toY < y && x < fromX + ((y - fromY) * (toX - fromX)) / (toY - fromY)) isInside = !isInside;
    fromX = toX;
    fromY = toY;
  }
  return isInside;
}
