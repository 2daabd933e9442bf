import {
  areEnemies,
  boxAround,
  boxAt,
  firstContact,
  nextMove,
  overlap,
  type Ray,
  Space,
} from "../../world/internal.js";
import type { GameInfo } from "../connection/game-info.js";
import type { Roster, TrackedEntity } from "../scene/roster.js";
import type { Sprite } from "../scene/scene.js";

/** Entities further from a shot than this many pixels for each tick are not tested. */
const MAX_STEP = 128;

/** Where a shot stops. */
export interface Impact {
  /** In pixels from its start. */
  distance: number;
  /** The ref of whom it hits, if anyone. */
  victim?: number;
}

/** A part of a shot's flight, in ticks. In the server's judgement it leaves the gun as the others are at `startTick`. */
export interface Stretch {
  ray: Ray;
  startTick: number;
  from: number;
  to: number;
}

/** The entities that can stop an own shot, where they are drawn. It judges as `world/combat/shots.ts` does. */
export class Obstacles {
  private readonly space: Space;
  private drawn: { sprite: Sprite; known: TrackedEntity }[] = [];
  private tick = 0;
  private team = 0;
  /** By ref, the damage of the hits that have been drawn and that no patch shows yet. */
  private readonly damage = new Map<number, number>();

  constructor(
    private readonly info: GameInfo,
    private readonly roster: Roster,
  ) {
    this.space = new Space(info, info.copies);
  }

  /** Call for each frame, with the entities as they are drawn at `tick`. */
  begin(sprites: Sprite[], tick: number): void {
    const { known, own } = this.roster;
    this.tick = tick;
    this.team = own?.wire.team ?? 0;
    this.damage.clear();
    this.drawn = sprites
      .filter(({ solid, hp, ref }) => (solid || hp > 0) && ref !== own?.entity.ref)
      .map((sprite) => ({ sprite, known: known.get(sprite.id)! }));
  }

  /** Later shots pass through one that these have killed, as they will on the server. */
  noteHit(victim: number, damage: number): void {
    this.damage.set(victim, (this.damage.get(victim) ?? 0) + Math.max(0, damage));
  }

  /** The first that a shot meets in a stretch of at most a tick, as both move. Of two together, the lower ref. */
  firstMet({ ray, startTick, from, to }: Stretch): Impact | undefined {
    const [flown, step] = [from * ray.step, (to - from) * ray.step];
    const move = nextMove({ ...ray, flown, step });
    const area = boxAround(move, move.dx, move.dy, MAX_STEP * (1 + this.tick - startTick - from));
    let first: { share: number; ref: number; isOpen: boolean } | undefined;
    for (const { sprite, known } of this.drawn) {
      const kind = this.info.kinds[known.wire.kind];
      const size = { halfWidth: Math.ceil(kind.width / 2), height: kind.height };
      const { ref, solid } = sprite;
      const box = solid
        ? this.space.blocks.set(0, kind, known.entity.x, known.entity.y)
        : boxAt(size, sprite.x, sprite.y);
      if (!overlap(area, box)) continue;
      const isOpen = this.isOpen(known);
      if (!isOpen && !solid) continue;
      const share = solid
        ? firstContact(move, [{ x: 0, y: 0, dx: 0, dy: 0 }], box)
        : firstContact(move, [moveOf(known, startTick + from, startTick + to)], boxAt(size, 0, 0));
      if (share > 1 || (first && (first.share - share || first.ref - ref) < 0)) continue;
      first = { share, ref, isOpen };
    }
    return first && { distance: flown + first.share * step, victim: first.isOpen ? first.ref : undefined };
  }

  /** `immune` is known only if the game syncs it. */
  private isOpen({ entity: { ref, hp, params }, wire }: TrackedEntity): boolean {
    return areEnemies(this.team, wire.team ?? 0) && hp > (this.damage.get(ref) ?? 0) && !params.immune;
  }
}

/** One that has teleported passed nothing on the way. */
function moveOf({ timeline }: TrackedEntity, from: number, to: number) {
  const [before, after] = [timeline.at(from), timeline.at(to)];
  const { x, y } = before.teleports === after.teleports ? before : after;
  return { x, y, dx: after.x - x, dy: after.y - y };
}
