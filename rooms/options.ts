import { z } from "zod";

/** The options of `gameRoom`, `mountGame` and `serve`. Each is the flag of `tickstate serve` with that name, and has its default. */
export interface GameOptions {
  /** How many NPCs each room starts with. By default, those of the game's spawns. */
  npcs?: number;
  /** The map on which new players start. By default, the game's first. */
  map?: string;
  /** Makes every room draw the same random numbers. By default each room has a random seed. */
  seed?: number;
  /** A folder in which each room is recorded. */
  record?: string;
  /** How long a dropped client's seat is held; 20 by default. */
  reconnectSeconds?: number;
  /** The most entities that one client is sent; 4,096 by default. */
  maxViewEntities?: number;
  /** The most NPCs in all rooms of the process together; 4,000,000 by default. */
  maxNpcs?: number;
  /** Opens the page's inspector. By default the server's, or else TICKSTATE_ADMIN_TOKEN. With none, nobody gets in. */
  adminToken?: string;
}

export const gameOptions = z.strictObject({
  npcs: z.int().min(0).optional(),
  map: z.string().optional(),
  seed: z.int().optional(),
  record: z.string().optional(),
  reconnectSeconds: z.number().min(0).max(3600).default(20),
  maxViewEntities: z.int().min(1).max(16_384).default(4096),
  maxNpcs: z.int().min(0).default(4_000_000),
  adminToken: z.string().optional(),
});

/** The options with their defaults. Throws for one that is wrong or unknown. */
export function parseOptions<T>(schema: z.ZodType<T>, options: object): T {
  const { data, error } = schema.safeParse(options);
  if (error) throw new TypeError(`The game's options are not valid.\n${z.prettifyError(error)}`);
  return data;
}
