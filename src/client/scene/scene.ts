import type { EntityState } from "../../world/index.js";
import type { GameInfo } from "../connection/game-info.js";
import type { TrackedEntity } from "./roster.js";
import type { ShotSprite } from "./shots.js";

/** An entity at one instant of drawing. */
export interface Sprite extends Omit<EntityState, "states"> {
  maxHp: number;
  faulted: boolean;
  solid: boolean;
  /** Where a player aims, in a game with `aim`. In degrees, 0 to the right and 90 down. */
  aim?: number;
  /** The way it faces in `top`, in the same degrees. */
  heading?: number;
  states: { name: string; seconds: number }[];
}

export interface Scene {
  entities: Sprite[];
  shots: ShotSprite[];
}

/** An entity as it was at `tick`, which may be fractional. */
export function spriteAt({ entity, wire, timeline }: TrackedEntity, tick: number, info: GameInfo): Sprite {
  const { x, y, facing, aim, heading, states } = timeline.at(tick);
  const sprite: Sprite = {
    ...entity,
    maxHp: wire.maxHp,
    faulted: wire.faulted === true,
    solid: wire.solid === true,
    x,
    y,
    facing,
    states: states.map(({ name, since }) => ({ name, seconds: Math.max(0, tick - since) / info.tickRate })),
  };
  if (info.aim && info.kinds[wire.kind]?.role === "player") sprite.aim = aim;
  if (info.world === "top") sprite.heading = heading;
  return sprite;
}
