import { unpack } from "./format.js";
import { rulesVersionOf } from "../past/rules.js";
import type { SavedPool, SavedWorld } from "./save.js";

type Format1<T> = Omit<T, "pool"> & { herd: SavedPool };

interface SavedWorldFormat1 extends Omit<SavedWorld, "rulesVersion" | "room" | "kinds" | "players"> {
  room: { isLocked: boolean; isClosed: boolean; mostNpcs: number };
  kinds: Format1<SavedWorld["kinds"][number]>[];
  players: Format1<SavedWorld["players"][number]>[];
}

/** A saved world of any release, in today's format. Throws a `DamagedSave` if the bytes are not whole. */
export function* readSave(bytes: Uint8Array): Generator<void, SavedWorld> {
  const { format, data } = yield* unpack(bytes);
  return format === 1 ? fromFormat1(data as SavedWorldFormat1) : (data as SavedWorld);
}

function fromFormat1(saved: SavedWorldFormat1): SavedWorld {
  const { mostNpcs, ...room } = saved.room;
  return {
    ...saved,
    rulesVersion: rulesVersionOf(saved),
    room: { ...room, maxNpcs: mostNpcs },
    kinds: saved.kinds.map(({ herd, ...kind }) => ({ ...kind, pool: herd })),
    players: saved.players.map(({ herd, ...player }) => ({ ...player, pool: herd })),
  };
}
