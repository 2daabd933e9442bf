import type { EntityState } from "../../world/index.js";
import type { GameInfo } from "../connection/game-info.js";
import type { TrackedEntity } from "./roster.js";
import type { ShotSprite } from "../shots/shot-sprites.js";

/** An entity as it is to be drawn in one frame. */
export interface Sprite extends Omit<EntityState, "states"> {
  /** Its full health, or 0 if it has none. */
  maxHp: number;
  /** Whether a fault has frozen its machine. */
  faulted: boolean;
  /** Whether it blocks movement now. */
  solid: boolean;
  /** Whether it is shown to its own team alone. */
  hidden: boolean;
  /** Where a player aims, in a game with `aim`. In degrees, 0 to the right and 90 down. */
  aim?: number;
  /** The direction that it faces in a `top` world, or that a projectile flies in either, in degrees like `aim`. */
  heading?: number;
  /** Set for an NPC that `shoot` fired. */
  projectile?: boolean;
  /** Its active leaf states, each with the seconds spent in it. */
  states: {
    /** The state's name. */
    name: string;
    /** The time since it was entered. */
    seconds: number;
  }[];
}

/** Everything to draw in one frame. */
export interface Scene {
  /** The players and NPCs in view. */
  entities: Sprite[];
  /** The shots in view. */
  shots: ShotSprite[];
}

/** An entity as it was at `tick`, which may be fractional. */
export function spriteAt({ entity, wire, timeline }: TrackedEntity, tick: number, info: GameInfo): Sprite {
  const { x, y, facing, aim, heading, states } = timeline.at(tick);
  // Spreading the entity would take several times as long, for each of thousands in each frame.
  const sprite: Sprite = {
    id: entity.id,
    ref: entity.ref,
    name: entity.name,
    kind: entity.kind,
    team: entity.team,
    hp: entity.hp,
    params: entity.params,
    maxHp: wire.maxHp,
    faulted: wire.faulted === true,
    solid: wire.solid === true,
    hidden: wire.hidden === true,
    x,
    y,
    facing,
    states: states.map(({ name, since }) => ({ name, seconds: Math.max(0, tick - since) / info.tickRate })),
  };
  if (info.aim && info.kinds[wire.kind]?.role === "player") sprite.aim = aim;
  if (wire.projectile) sprite.projectile = true;
  if (info.world === "top" || wire.projectile) sprite.heading = heading;
  return sprite;
}
