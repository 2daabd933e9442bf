import { type Box, type Terrain, Tile } from "../../world/internal.js";
import type { Pen } from "./pen.js";
import type { Screen } from "./screen.js";

const HILLS = [
  { color: "#2b3566", drift: 0.15, rise: 330, size: 70, wave: 0.004 },
  { color: "#222b55", drift: 0.3, rise: 230, size: 50, wave: 0.007 },
  { color: "#1a2244", drift: 0.55, rise: 140, size: 32, wave: 0.011 },
];

export function drawSky(screen: Screen): void {
  screen.at(0, 0, (pen) => paintSky(pen, screen.view));
}

/** What blocks in a `side` world, in the page's own style. */
export function drawGround(screen: Screen, terrain: Terrain): void {
  screen.at(0, 0, (pen) => paintGround(pen, terrain, screen.view));
}

function paintSky(pen: Pen, view: Box): void {
  const { context } = pen;
  const { left, top, right, bottom } = view;
  const sky = context.createLinearGradient(0, top, 0, bottom);
  ["#111833", "#2c356e", "#8a5a8c", "#d98a74"].forEach((color, i) => sky.addColorStop(i / 3, color));
  context.fillStyle = sky;
  context.fillRect(left, top, right - left, bottom - top);
  for (let star = 1; star < 70; star++) {
    const x = (star * star * 7919 + star * 613) % 1999;
    pen.oval(
      "#ffffff70",
      left + (x / 1999) * (right - left),
      top + ((star * star * 31 + star * 97) % 331),
      star % 5 ? 0.8 : 1.4,
    );
  }
  for (const { color, drift, rise, size, wave } of HILLS) {
    const points = [right, bottom, left, bottom];
    for (let x = left; x < right + 24; x += 24) {
      const along = (x - left + left * drift) * wave;
      points.push(x, bottom - rise + (Math.sin(along) + Math.sin(along * 2.3) * 0.4) * size);
    }
    pen.polygon(color, ...points);
  }
}

function paintGround(pen: Pen, terrain: Terrain, { left, top, right, bottom }: Box): void {
  const { tileWidth: width, tileHeight: height, rows } = terrain.map;
  // The ground is drawn on down past the map's edge.
  const tileAt = (column: number, row: number) => terrain.tile(column, Math.min(row, rows - 1));
  for (let row = Math.floor(top / height); row * height < bottom; row++) {
    for (let column = Math.floor(left / width); column * width < right; column++) {
      const tile = tileAt(column, row);
      const [x, y] = [column * width, row * height];
      // Half a pixel over, so that no seam shows when the view is scaled.
      if (tile === Tile.Platform) {
        pen.box("#a07c56", x, y, width + 0.5, 9);
        pen.box("#c9a06f", x, y, width + 0.5, 3);
        pen.box("#6b5138", x + width - 2, y + 3, 1.5, 6);
      } else if (tile === Tile.Solid) {
        pen.box((column + row) % 2 ? "#303a58" : "#2d3653", x, y, width + 0.5, height + 0.5);
        if (tileAt(column, row - 1) !== Tile.Solid) pen.box("#5ea06e", x, y, width + 0.5, 6);
      }
    }
  }
}
