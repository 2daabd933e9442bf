import type { ArtLayer, MapArt, TileObject } from "../../../protocol/internal.js";
import type { Box, TileMap } from "../../../world/internal.js";
import { DEGREE } from "../render/pen.js";
import { newCanvas, type Screen } from "../render/screen.js";
import type { Images } from "./images.js";
import { TileLayer } from "./tile-layer.js";
import { Tiles } from "./tiles.js";

/** A smaller image that repeats is first repeated to this size, so that it takes few calls to draw. */
const MIN_REPEAT = 128;

export interface LayerPainter {
  /** The horizontal extent of the layer. Absent if the layer repeats without end. */
  bounds?: Pick<Box, "left" | "right">;
  /** Draws the layer with its origin at `x`, `y` of the world. */
  draw(screen: Screen, x: number, y: number, now: number): void;
  evict?(now: number): void;
}

export function painterOf(layer: ArtLayer, map: MapArt, grid: TileMap, images: Images): LayerPainter | undefined {
  const tiles = new Tiles(map.tiles, images, layer.tint);
  if (layer.type === "tiles") return new TileLayer(layer.patches, tiles, grid, map.order, layer.opacity);
  if (layer.type === "objects") return objectsPainter(layer.objects, tiles, layer.opacity);
  return layer.type === "image" ? imagePainter(layer, images) : undefined;
}

function objectsPainter(objects: TileObject[], tiles: Tiles, opacity: number): LayerPainter {
  const placed = objects.map((object) => {
    const { x, y, width, height } = object.box;
    return { ...object, reach: Math.hypot(Math.abs(x) + width, Math.abs(y) + height) };
  });
  return {
    bounds: {
      left: Math.min(...placed.map(({ at, reach }) => at.x - reach)),
      right: Math.max(...placed.map(({ at, reach }) => at.x + reach)),
    },
    draw(screen, offsetX, offsetY, now) {
      const { left, top, right, bottom } = screen.view;
      for (const { at, reach, degrees, cell, box } of placed) {
        const [x, y] = [offsetX + at.x, offsetY + at.y];
        if (x + reach < left || x - reach > right || y + reach < top || y - reach > bottom) continue;
        screen.at(x, y, ({ context }) => {
          context.globalAlpha = opacity;
          context.rotate(degrees * DEGREE);
          tiles.draw(context, cell, box, now);
        });
      }
    },
  };
}

function imagePainter(layer: ArtLayer & { type: "image" }, images: Images): LayerPainter | undefined {
  const { repeatX, repeatY } = layer;
  const single = images.get(layer.image, layer.tint);
  if (!single) return undefined;
  const grown = (size: number, repeats: boolean) => size * (repeats ? Math.ceil(MIN_REPEAT / size) : 1);
  const [width, height] = [grown(single.width, repeatX), grown(single.height, repeatY)];
  let picture = single;
  if (width > single.width || height > single.height) {
    const context = newCanvas(width, height);
    context.fillStyle = context.createPattern(single, "repeat")!;
    context.fillRect(0, 0, width, height);
    picture = context.canvas;
  }
  return {
    bounds: repeatX ? undefined : { left: 0, right: width },
    draw(screen, x, y) {
      const { left, top, right, bottom } = screen.view;
      screen.context.globalAlpha = layer.opacity;
      for (const startY of repeatY ? starts(y, height, top, bottom) : [y]) {
        for (const startX of repeatX ? starts(x, width, left, right) : [x])
          screen.put(picture, startX, startY, width, height);
      }
      screen.context.globalAlpha = 1;
    },
  };
}

/** The start of each repeat that overlaps the range from `from` to `to`. */
function starts(origin: number, size: number, from: number, to: number): number[] {
  const first = Math.floor((from - origin) / size);
  return Array.from({ length: Math.ceil((to - origin) / size) - first }, (_, index) => origin + (first + index) * size);
}
