/** The triggers that the world fires, with their fields. A machine declares those that it wants. */
export const WORLD_TRIGGERS: Record<string, Record<string, number | boolean | string>> = {
  hit: { damage: 0, source: 0, angle: 0 },
  landed: { victim: 0, damage: 0, killed: false },
  touch: { other: 0 },
  touchEnd: { other: 0 },
  hitWall: { angle: 0, speed: 0 },
  exchanged: { other: 0, ok: false },
  travelFailed: { map: "" },
  joined: { player: 0 },
  left: { player: 0 },
};
