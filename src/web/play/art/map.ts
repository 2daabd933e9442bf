import type { MapArt } from "../../../protocol/internal.js";
import type { Terrain, TileMap } from "../../../world/internal.js";
import type { Screen } from "../render/screen.js";
import type { Images } from "./images.js";
import { painterOf } from "./layers.js";

/** Draws a map's layers as Tiled does, once for each copy of the map. */
export class MapPainter {
  /** A CSS colour. */
  readonly background: string | undefined;
  private readonly layers;

  constructor(
    readonly art: MapArt,
    grid: TileMap,
    images: Images,
  ) {
    this.background = art.background && `rgb(${art.background.slice(0, 3).map((part) => Math.round(part * 255))})`;
    this.layers = art.layers.map((layer) => {
      const painter = painterOf(layer, art, grid, images);
      return { ...layer, painter, bounds: painter?.bounds };
    });
  }

  /** Draws either the layers behind the entities or those in front of them. */
  draw(screen: Screen, { mapWidth, copies }: Terrain, now: number, isForeground: boolean, drawWalls: () => void): void {
    const { left, top, right, bottom } = screen.view;
    const { parallaxOrigin } = this.art;
    // Pixel art stays sharp unless it is shrunk.
    screen.context.imageSmoothingEnabled = screen.zoom < 1;
    for (const { painter, bounds, ...layer } of this.layers) {
      if (layer.isForeground !== isForeground) continue;
      if (layer.type === "walls") drawWalls();
      // As in Tiled, every layer is in its place when the middle of the view is at the origin.
      const x = layer.x + ((left + right) / 2 - parallaxOrigin.x) * (1 - layer.parallaxX);
      const y = layer.y + ((top + bottom) / 2 - parallaxOrigin.y) * (1 - layer.parallaxY);
      const first = bounds ? Math.max(0, Math.ceil((left - x - bounds.right) / mapWidth)) : 0;
      const last = bounds ? Math.min(copies - 1, Math.floor((right - x - bounds.left) / mapWidth)) : 0;
      for (let copy = first; copy <= last; copy++) painter?.draw(screen, x + copy * mapWidth, y, now);
      painter?.evict?.(now);
    }
  }
}
