/** What a spectator sends to say where it looks. */
export const WATCH_MESSAGE = "watch";

/** A player's id, or a point of the world. */
export type Watched = { follow: string } | { x: number; y: number };
