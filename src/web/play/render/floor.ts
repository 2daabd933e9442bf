import { type Box, type Terrain, Tile } from "../../../world/internal.js";
import type { Pen } from "./pen.js";
import type { Screen } from "./screen.js";

const EDGE = 3;
const SHADOW = 6;
/** The wall round a map that has none of its own. */
const RIM = 8;

/** The floor and the walls of a `top` world, in the page's own style. */
export function drawFloor(screen: Screen, terrain: Terrain): void {
  screen.at(0, 0, (pen) => paintFloor(pen, terrain, screen.view));
}

function paintFloor(pen: Pen, terrain: Terrain, { left, top, right, bottom }: Box): void {
  const { tileWidth: width, tileHeight: height, rows } = terrain.map;
  // All that is beyond the map's edges is wall.
  const isWall = (column: number, row: number) => row < 0 || row >= rows || terrain.tile(column, row) === Tile.Solid;
  pen.box("#465379", -RIM, -RIM, terrain.width + 2 * RIM, terrain.height + 2 * RIM);
  for (let row = Math.floor(top / height); row * height < bottom; row++) {
    for (let column = Math.floor(left / width); column * width < right; column++) {
      if (isWall(column, row)) continue;
      const [x, y] = [column * width, row * height];
      // Half a pixel over, so that no seam shows when the view is scaled.
      const [across, down] = [width + 0.5, height + 0.5];
      pen.box((column + row) % 2 ? "#1e2742" : "#1b233c", x, y, across, down);
      if (isWall(column, row - 1)) {
        pen.box("#11172a", x, y, across, SHADOW);
        pen.box("#333e60", x, y - EDGE, across, EDGE);
      }
      if (isWall(column - 1, row)) pen.box("#333e60", x - EDGE, y, EDGE, down);
      if (isWall(column + 1, row)) pen.box("#66749a", x + width, y, EDGE, down);
      if (isWall(column, row + 1)) pen.box("#66749a", x, y + height, across, EDGE);
    }
  }
}
