import type * as Phaser from "phaser";

/** The address of each map and picture by its path. Vite puts these files in the build. */
const URLS = import.meta.glob<string>(["../game/maps/*.{tmj,png}", "../game/art/*.{json,png}"], {
  query: "?url",
  import: "default",
  eager: true,
});

/** Loads each map, tileset and sprite sheet, with its file's name as the key: `town`, `tiles`, `hero`. */
export function loadAssets(load: Phaser.Loader.LoaderPlugin): void {
  for (const [path, url] of Object.entries(URLS)) {
    const [, folder, key, type] = /(\w+)\/([^/]+)\.(\w+)$/.exec(path)!;
    if (type === "tmj") load.tilemapTiledJSON(key, url);
    else if (type === "json") load.aseprite(key, URLS[path.replace(/json$/, "png")], url);
    else if (folder === "maps") load.image(key, url);
  }
}
