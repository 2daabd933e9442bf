import type { Art } from "../../protocol/internal.js";
import type { ArtFile, Images } from "./images.js";

/** Every file of a game's art, by its path under `games/<name>/`. Nothing else of its folder is served. */
export type ServedArt = ReadonlyMap<string, ArtFile>;

export function servedArt(images: Images, drawn: Omit<Art, "images">): ServedArt {
  const art: Art = { images: images.list, ...drawn };
  const json = { type: "application/json; charset=utf-8", bytes: Buffer.from(JSON.stringify(art)) };
  return new Map([["art.json", json], ...images.files]);
}
