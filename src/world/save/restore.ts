import { Restoration } from "../../fsm/internal.js";
import { NONE } from "../entities/body.js";
import type { Herd } from "../entities/pool.js";
import { register } from "../entities/spawning.js";
import type { World } from "../world.js";
import { herdsOf, type SavedHerd, type SavedWorld } from "./save.js";

const ENTITIES_BETWEEN_YIELDS = 1024;

/** Fills an empty world whose rules are from `carryOver`. It yields often, so that a server can run other rooms. */
export function* fillWorld(world: World, saved: SavedWorld): Generator<void> {
  const { players, npcs, matchMachine } = world;
  restoreRoom(world, saved);

  const herds: HerdRestoration[] = [];
  for (const herd of herdsOf(world)) {
    const kind = saved.kinds.find(({ name }) => name === herd.kind.name);
    if (!kind) continue;
    herds.push(new HerdRestoration(world, saved, herd, kind.herd));
    yield* herds.at(-1)!.takeBodies();
  }
  for (const { id, name, kind, placement, herd } of saved.players) {
    const template = players.templates.find((one) => one.kind.name === kind)!;
    const player = world.createPlayer(id, template, herd.machines.seed);
    herds.push(new HerdRestoration(world, saved, player.herd, herd));
    yield* herds.at(-1)!.takeBodies();
    player.resume(placement, name);
    players.add(player);
  }
  players.seats = saved.seats;
  npcs.batches = saved.batches;

  // Last, because a state that is new has its actions run, and those may look at anyone.
  const isMatchNew = matchMachine?.herd.population.size === 0;
  if (isMatchNew) matchMachine.start();
  else matchMachine?.resume();
  for (const herd of herds) yield* herd.takeStates();
  matchMachine?.freezeIfDespawned();
  for (const player of players.values()) player.restartIfDespawned();
}

function restoreRoom(world: World, saved: SavedWorld): void {
  world.tick = saved.tick;
  world.refs.last = saved.lastRef;
  Object.assign(world.landing, saved.room);
  for (const name of saved.objectNames) world.npcs.named.set(name, new Set());
  world.rewind.load(saved.rewind);
  world.effects.pending = saved.effects;
  for (const block of saved.blocks) world.context.space.blocks.add(block);
  world.touches.overlaps = new Map(saved.touches.map(([player, touched]) => [player, new Set(touched)]));
}

class HerdRestoration {
  private readonly machines: Restoration;
  private readonly hasChanged: boolean;

  constructor(
    private readonly world: World,
    private readonly whole: SavedWorld,
    private readonly herd: Herd,
    private readonly saved: SavedHerd,
  ) {
    const isThisKind = ({ name }: { name: string }) => name === herd.kind.name;
    const before = whole.game.kinds.find(isThisKind)!;
    this.hasChanged = JSON.stringify(before.definition) !== JSON.stringify(herd.population.machine.definition);
    this.machines = new Restoration(herd.population, whole.kinds.find(isThisKind)!.legend, saved.machines);
  }

  /** With the machines' values, but none of their states. */
  *takeBodies(): Generator<void> {
    const { world, whole, herd, saved } = this;
    const count = saved.awake.length;
    herd.reserve(count);
    herd.movedThrough = saved.movedThrough;
    herd.frame = { ...saved.frame, buttons: this.buttonsByName(saved.frame.buttons) };
    yield* herd.body(0).loadAll(whole.bodyLegend, saved.bodies, count);
    const given = new Map(saved.given);
    for (let id = 0; id < count; id++) {
      if (id % ENTITIES_BETWEEN_YIELDS === 0) yield;
      this.machines.takeValues(id);
      if (!herd.population.has(id)) continue;
      herd.body(id).cell = NONE;
      herd.catchUp(id);
      register(herd, id, herd.teams.of(id), given.get(id));
      if (herd.role === "npc") world.npcs.adopt(herd, id);
      world.targets.adopt(herd, id);
    }
  }

  *takeStates(): Generator<void> {
    const { herd, saved, hasChanged } = this;
    for (let id = 0; id < saved.awake.length; id++) {
      if (id % ENTITIES_BETWEEN_YIELDS === 0) yield;
      if (!saved.machines.status[id] || !herd.population.has(id)) continue;
      const isAwake = hasChanged || saved.awake[id] !== 0 || herd.role !== "npc";
      if (isAwake) herd.sleep.wake(id);
      if (hasChanged) herd.sense(id, herd.senses.withMotion);
      this.machines.takeStates(id, hasChanged);
      if (!herd.population.has(id)) continue;
      if (hasChanged) herd.afterRedefine(id);
      if (!isAwake && herd.driver.isLive(id)) herd.sleep.fallAsleep(id, this.world.npcs.update(herd, id));
    }
  }

  private buttonsByName(mask: number): number {
    const held = this.whole.game.buttons.filter((_, bit) => (mask >> bit) & 1);
    const bits = this.world.rules.data.buttons.map((name, bit) => (held.includes(name) ? 1 << bit : 0));
    return bits.reduce((sum, bit) => sum + bit, 0);
  }
}
