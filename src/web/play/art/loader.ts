import type { GameInfo } from "../../../client/internal.js";
import { type Art, wallsOf } from "../../../protocol/internal.js";
import { Images } from "./images.js";
import { MapPainter } from "./map.js";
import { SheetPainter } from "./sheet.js";

const RETRY_MS = 3000;

/** A game's art, fetched again whenever the game may have changed. */
export class ArtLoader {
  map: MapPainter | undefined;
  sheets = new Map<string, SheetPainter>();
  showsStates = false;
  /** Whether this map's first load has finished, with or without art. */
  isReady = false;
  private info: GameInfo | undefined;
  private text = "";

  /** Call each frame. `page` is the relative URL of the game's page. A game with no page has no art to fetch. */
  update(info: GameInfo, page: string | undefined): void {
    if (info === this.info) return;
    this.info = info;
    if (this.map && this.map.art.walls !== wallsOf(info.map)) this.dropMap();
    if (page === undefined) {
      this.isReady = true;
      return;
    }
    const url = new URL(`${page}games/${encodeURIComponent(info.name)}/art.json`, location.href);
    url.searchParams.set("map", info.mapName ?? "");
    this.load(url, info)
      .catch((error: Error) => {
        console.warn(`The game's art could not be loaded: ${error.message}`);
        setTimeout(() => {
          if (this.info === info) this.info = undefined;
        }, RETRY_MS);
      })
      .finally(() => (this.isReady ||= this.info === info));
  }

  dropMap(): void {
    this.map = undefined;
    this.text = "";
    this.isReady = false;
  }

  private async load(url: URL, info: GameInfo): Promise<void> {
    const response = await fetch(url);
    if (response.status === 404) return;
    if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
    const text = await response.text();
    if (text + info.mapArt === this.text) return;
    const art: Art = JSON.parse(text);
    const drawn: Pick<Art, "images" | "map"> = info.mapArt === undefined ? art : JSON.parse(info.mapArt);
    const images = await Images.load(art.images, url);
    const mapImages = drawn === art ? images : await Images.load(drawn.images, url);
    if (info !== this.info) return;
    this.text = text + info.mapArt;
    this.showsStates = art.showStates ?? false;
    this.sheets = new Map(art.sheets.map(([kind, sheet]) => [kind, new SheetPainter(sheet, images)]));
    // A running room keeps its old walls when the map is edited, so it keeps the old art too.
    if (!drawn.map) this.map = undefined;
    else if (drawn.map.walls === wallsOf(info.map)) this.map = new MapPainter(drawn.map, info.map, mapImages);
  }
}
