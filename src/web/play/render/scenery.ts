import { type Box, type Terrain, Tile } from "../../../world/internal.js";
import { Pen } from "./pen.js";
import type { Screen } from "./screen.js";

const HILLS = [
  { color: "#2b3566", drift: 0.15, rise: 330, size: 70, wave: 0.004 },
  { color: "#222b55", drift: 0.3, rise: 230, size: 50, wave: 0.007 },
  { color: "#1a2244", drift: 0.55, rise: 140, size: 32, wave: 0.011 },
];

/** The sky and the hills of a `side` world. */
export class Sky {
  private painted: { key: string; image: ImageBitmap } | undefined;

  draw(screen: Screen): void {
    const { canvas, zoom } = screen;
    if (canvas.width === 0 || canvas.height === 0) return;
    // The sky does not move, and a gradient is slow to fill.
    const key = `${canvas.width} ${canvas.height} ${zoom}`;
    if (this.painted?.key !== key) {
      this.painted?.image.close();
      this.painted = { key, image: paintSky(canvas.width, canvas.height, zoom) };
    }
    screen.context.drawImage(this.painted.image, 0, 0);
    screen.at(0, 0, (pen) => paintHills(pen, screen.view));
  }
}

/** Draws the solid tiles and platforms of a `side` world that has no art. */
export function drawGround(screen: Screen, terrain: Terrain): void {
  screen.at(0, 0, (pen) => paintGround(pen, terrain, screen.view));
}

function paintSky(width: number, height: number, zoom: number): ImageBitmap {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d", { alpha: false })!;
  const sky = context.createLinearGradient(0, 0, 0, height);
  ["#111833", "#2c356e", "#8a5a8c", "#d98a74"].forEach((color, i) => sky.addColorStop(i / 3, color));
  context.fillStyle = sky;
  context.fillRect(0, 0, width, height);
  const pen = new Pen(context);
  for (let star = 1; star < 70; star++) {
    const [x, y] = [(star * star * 7919 + star * 613) % 1999, (star * star * 31 + star * 97) % 331];
    pen.oval("#ffffff70", (x / 1999) * width, y * zoom, (star % 5 ? 0.8 : 1.4) * zoom);
  }
  return canvas.transferToImageBitmap();
}

function paintHills(pen: Pen, { left, right, bottom }: Box): void {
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
