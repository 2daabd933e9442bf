import type { Art, MapArt } from "../../protocol/internal.js";
import type { ArtFile, Images } from "./images.js";

/** Every file of a game's art, by its path under `games/<name>/`. Nothing else of its folder is served. */
export interface ServedArt {
  /** `art.json` is that of `map`, or of the first map if there is no such map. */
  get(path: string, map?: string): ArtFile | undefined;
}

export function servedArt(
  images: Images,
  maps: Map<string, MapArt | undefined>,
  drawn: Omit<Art, "images" | "map">,
): ServedArt {
  const files = new Map<string, ArtFile>();
  const [first] = maps.keys();
  return {
    get(path, asked = first) {
      if (path !== "art.json") return images.files.get(path);
      const name = maps.has(asked) ? asked : first;
      if (!files.has(name)) {
        const art: Art = { images: images.list, map: maps.get(name), ...drawn };
        files.set(name, { type: "application/json; charset=utf-8", bytes: Buffer.from(JSON.stringify(art)) });
      }
      return files.get(name);
    },
  };
}
