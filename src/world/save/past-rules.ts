import { mix, quote } from "../../fsm/internal.js";
import type { Effect } from "../effects/effects.js";
import type { GameData, Kind } from "../rules.js";

/** Every way in which editions play differently. Nothing else in the world asks which edition it is. */
export interface Edition {
  /** Senses of later editions are ordinary params in it. */
  number: number;
  /** Whether players have targets too, and an action such as `chase` is enough to look for one. */
  widerTargeting: boolean;
  /** Whether an entity draws differently from the last that had its id. */
  freshDraws: boolean;
  /** Whether the world fires `landed` and `touch`, and gives `hit` its fields. */
  tellsOfContact: boolean;
  /** Whether strikes, shots and alerts have limits in each tick, as sends and spawns do. */
  limitsBlows: boolean;
  /** Of two that a shot reaches together, it hits the lower. */
  tieRank(ref: number, handle: number): number;
  /** Whether a jump follows the exact parabola, and so is as high at every tick rate. */
  exactArcs: boolean;
  /** Whether a walker that senses `ledgeAhead` ends its step at a ledge that it would have passed. */
  pausesAtLedges: boolean;
  /** How far up and down an NPC with no zone senses. */
  verticalRange(kind: Kind): number;
  /** For a player that joins with no seed of its own. */
  playerSeed(roomSeed: number, seat: number): number;
  /** Effects land from the lowest rank up, and those of one rank in the order in which they were made. */
  effectRank(effect: Effect): number;
}

const RANK_BY_TYPE: Partial<Record<Effect["type"], number>> = { strike: 0, alert: 1, shot: 2 };

const EDITIONS = new Map<number, Edition>([
  [
    1,
    {
      number: 1,
      widerTargeting: false,
      freshDraws: false,
      tellsOfContact: false,
      limitsBlows: false,
      tieRank: (_ref, handle) => handle,
      exactArcs: false,
      pausesAtLedges: false,
      verticalRange: ({ height }) => 2 * height,
      playerSeed: (roomSeed, seat) => mix(roomSeed, ~seat) ^ mix(seat, roomSeed),
      effectRank: ({ type }) => RANK_BY_TYPE[type] ?? 3,
    },
  ],
  [
    2,
    {
      number: 2,
      widerTargeting: true,
      freshDraws: true,
      tellsOfContact: true,
      limitsBlows: true,
      tieRank: (ref) => ref,
      exactArcs: true,
      pausesAtLedges: true,
      verticalRange: ({ range }) => range,
      // A client is sent its seed. Only 12 bits of the room's go into it, so a million room seeds fit each one.
      playerSeed: (roomSeed, seat) => mix(mix(roomSeed, -1) & 0xfff, seat),
      effectRank: ({ doer }) => doer,
    },
  ],
]);

export const LATEST_EDITION = EDITIONS.size;

export function editionOf({ edition = 1 }: Pick<GameData, "edition">): Edition {
  const found = EDITIONS.get(edition);
  if (found) return found;
  throw new Error(`The game is of edition ${quote(edition)}; this release plays editions 1 to ${LATEST_EDITION}.`);
}
