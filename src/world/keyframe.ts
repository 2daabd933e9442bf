import type { Snapshot, Value } from "../fsm/index.js";
import type { Block } from "./blocks.js";
import { NONE } from "./body.js";
import type { Effect } from "./effects.js";
import { HASHED_FIELDS } from "./hash.js";
import type { Herd, Placement } from "./herd.js";
import type { Frame } from "./player.js";
import type { SavedRewind } from "./rewind.js";
import type { World } from "./world.js";

const FIELDS = ["x", "y", "targetX", "targetDy", "distance", ...HASHED_FIELDS] as const;

interface SavedHerd {
  machines: Snapshot;
  movedThrough: number;
  frame: Frame;
  /** In the order of the snapshot's instances. */
  bodies: (Record<(typeof FIELDS)[number], number> & { given?: Record<string, Value> })[];
}

/** A world between two ticks, as JSON-ready data, for a recording to start from. It fits the same rules and seed alone. */
export interface Keyframe {
  tick: number;
  lastRef: number;
  seats: number;
  batches: number;
  room: { isLocked: boolean; isClosed: boolean; mostNpcs: number };
  /** The players' templates, the NPCs and the match. */
  herds: SavedHerd[];
  players: { id: string; name: string; kind: string; placement: Placement; herd: SavedHerd }[];
  effects: Effect[];
  blocks: Block[];
  touches: [player: number, npcs: number[]][];
  rewind: SavedRewind;
}

function herdsOf({ players, npcs, matchMachine }: World): Herd[] {
  return [...players.templates, ...npcs.herds, ...(matchMachine ? [matchMachine.herd] : [])];
}

function saveHerd(herd: Herd): SavedHerd {
  const bodies = [...herd.ids()].map((id) => {
    herd.catchUp(id);
    const fields = Object.fromEntries(FIELDS.map((field) => [field, herd.body(id)[field]]));
    return { ...fields, given: herd.given.get(id) } as SavedHerd["bodies"][number];
  });
  return { machines: herd.population.snapshot(), movedThrough: herd.movedThrough, frame: herd.frame, bodies };
}

export function takeKeyframe(world: World): Keyframe {
  const { players, npcs, landing } = world;
  const { isLocked, isClosed, mostNpcs } = landing;
  return {
    tick: world.tick,
    lastRef: world.refs.last,
    seats: players.seats,
    batches: npcs.batches,
    room: { isLocked, isClosed, mostNpcs },
    herds: herdsOf(world).map(saveHerd),
    players: Array.from(players.values(), ({ entity, placement, herd }) => {
      return { id: entity.name, name: entity.title, kind: entity.kind, placement, herd: saveHerd(herd) };
    }),
    effects: structuredClone(world.effects.pending),
    blocks: world.context.space.blocks.all(),
    touches: Array.from(world.touches.overlaps, ([player, touched]) => [player, [...touched]]),
    rewind: world.rewind.save(),
  };
}

function loadHerd(world: World, herd: Herd, { machines, movedThrough, frame, bodies }: SavedHerd): void {
  for (const id of herd.ids()) herd.teams.remove(id);
  herd.population.restore(machines);
  herd.reserve(herd.driver.end);
  herd.movedThrough = movedThrough;
  herd.frame = frame;
  machines.instances.forEach(({ id }, index) => {
    const { given, ...fields } = bodies[index];
    Object.assign(herd.body(id), fields, { at: movedThrough, cell: NONE });
    herd.admit(id, herd.teams.of(id), given);
    if (herd.role === "npc") world.npcs.adopt(herd, id);
    world.targets.adopt(herd, id);
  });
}

/** Takes a world that has not been populated. */
export function loadKeyframe(world: World, keyframe: Keyframe): void {
  const { players, npcs, refs } = world;
  for (const { id, name, kind, placement, herd } of keyframe.players) {
    refs.last = herd.bodies[0].ref - 1;
    world.join(id, { name, kind });
    players.get(id)!.placement = placement;
    loadHerd(world, players.get(id)!.herd, herd);
  }
  herdsOf(world).forEach((herd, index) => loadHerd(world, herd, keyframe.herds[index]));
  world.tick = keyframe.tick;
  refs.last = keyframe.lastRef;
  players.seats = keyframe.seats;
  npcs.batches = keyframe.batches;
  Object.assign(world.landing, keyframe.room);
  world.rewind.load(keyframe.rewind);
  world.effects.pending = keyframe.effects;
  for (const block of keyframe.blocks) world.context.space.blocks.add(block);
  world.touches.overlaps = new Map(keyframe.touches.map(([player, touched]) => [player, new Set(touched)]));
}
