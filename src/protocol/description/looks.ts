/** What the page can draw, and so what a room file may ask for. */

export const SHAPES = [
  ...(["person", "hero", "knight", "mage", "beast", "robot", "blob", "bat"] as const),
  ...(["door", "lever", "potion", "flag", "chest"] as const),
];

export const POSES = [
  ...(["idle", "bored", "walk", "run", "slide", "jump", "fall", "dead", "sleep", "work", "eat"] as const),
  ...(["alert", "attack", "flee", "charge", "slash", "blast", "shoot", "bleed", "spark", "none"] as const),
];

export type ShapeName = (typeof SHAPES)[number];
export type Pose = (typeof POSES)[number];
