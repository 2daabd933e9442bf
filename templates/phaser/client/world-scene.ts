import * as Phaser from "phaser";
import { loadAssets } from "./assets.js";
import { EntityView } from "./entity-view.js";
import type { Client } from "./join.js";

/** Draws one map and those who are on it. It has no physics and no rules: the game has those. */
export class WorldScene extends Phaser.Scene {
  private readonly views = new Map<string, EntityView>();
  private mapName = "";

  constructor(private readonly client: Client) {
    super("world");
  }

  preload(): void {
    loadAssets(this.load);
  }

  create(): void {
    this.mapName = this.client.mapName;
    // A restart has destroyed their sprites.
    this.views.clear();
    const map = this.make.tilemap({ key: this.mapName });
    // A tileset's image is the file with the tileset's name.
    const tilesets = map.tilesets.flatMap(({ name }) => map.addTilesetImage(name) ?? []);
    for (const { name } of map.layers) map.createLayer(name, tilesets);
    this.cameras.main.setBounds(0, 0, map.widthInPixels, map.heightInPixels).fadeIn(300);
  }

  update(): void {
    // The player has travelled.
    if (this.client.mapName !== this.mapName) {
      this.scene.restart();
      return;
    }

    const gone = new Set(this.views.keys());
    // The own player is predicted here, and the others are interpolated.
    for (const entity of this.client.scene().entities) {
      const key = `${entity.kind} ${entity.ref}`;
      if (!gone.delete(key)) this.views.set(key, new EntityView(this, entity));
      this.views.get(key)!.update(entity);
      if (entity.ref === this.client.me.ref) this.cameras.main.centerOn(Math.round(entity.x), Math.round(entity.y));
    }
    for (const key of gone) {
      this.views.get(key)!.destroy();
      this.views.delete(key);
    }
  }
}
