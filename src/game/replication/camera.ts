import type { Watched } from "../../protocol/internal.js";
import type { WorldView } from "../../world/internal.js";

/** Where a spectator looks. It never moves with a hidden player, since what came into view would give that player away. */
export class Camera {
  /** No entity has this ref. */
  readonly ref = 0;
  x: number;
  y: number;
  private followed: string | undefined;
  private readonly width: number;
  private readonly height: number;

  constructor(private readonly world: WorldView) {
    const { columns, rows, tileWidth, tileHeight } = world.rules.data.map;
    this.width = columns * tileWidth * world.copies;
    this.height = rows * tileHeight;
    const shown = [...world.players.values()].find(({ entity }) => !entity.hidden)?.entity;
    this.x = shown?.x ?? this.width / 2;
    this.y = shown?.y ?? this.height / 2;
  }

  watch(watched: Watched): void {
    this.followed = "follow" in watched ? watched.follow : undefined;
    if ("follow" in watched) return;
    this.x = Math.max(0, Math.min(this.width, Math.round(watched.x)));
    this.y = Math.max(0, Math.min(this.height, Math.round(watched.y)));
  }

  /** Before a patch. */
  update(): void {
    const entity = this.followed === undefined ? undefined : this.world.players.get(this.followed)?.entity;
    if (!entity || entity.hidden) return;
    this.x = entity.x;
    this.y = entity.y;
  }
}
