import type { MachineDefinition } from "../../fsm/index.js";
import { type Legend, Restoration } from "../../fsm/internal.js";
import { rayOf } from "../combat/blows.js";
import { NONE } from "../entities/body.js";
import type { Pool } from "../entities/pool.js";
import { register } from "../entities/spawning.js";
import type { WorldState } from "../state.js";
import { poolsOf, type SavedPool, type SavedWorld } from "./save.js";

const ENTITIES_BETWEEN_YIELDS = 1024;

/** Fills an empty world whose rules are from `carryOver`. It yields often, so that a server can run other rooms. */
export function* fillWorld(world: WorldState, saved: SavedWorld): Generator<void> {
  const { players, npcs, matchMachine } = world;
  restoreRoom(world, saved);

  const pools: PoolRestoration[] = [];
  const definitions = new Map(saved.game.kinds.map(({ name, definition }) => [name, definition]));
  const kinds = new Map(saved.kinds.map((kind) => [kind.name, { ...kind, definition: definitions.get(kind.name)! }]));
  for (const pool of poolsOf(world)) {
    const kind = kinds.get(pool.kind.name);
    if (!kind) continue;
    pools.push(new PoolRestoration(world, saved, pool, kind.pool, kind));
    yield* pools.at(-1)!.takeBodies();
  }
  for (const { id, name, kind, placement, pool, keyedAt = 0, wasFired = false, isAway, ticket } of saved.players) {
    const template = players.templates.find((one) => one.kind.name === kind)!;
    const player = world.createPlayer(id, template, pool.machines.seed);
    pools.push(new PoolRestoration(world, saved, player.pool, pool, kinds.get(kind)!));
    yield* pools.at(-1)!.takeBodies();
    player.keyedAt = keyedAt;
    player.ticket = ticket;
    player.pool.wasFired = wasFired;
    player.pool.isConnected = !isAway;
    player.resume(placement, name);
    players.add(player);
  }
  players.seats = saved.seats;
  npcs.batches = saved.batches;

  // Last, because a state that is new has its actions run, and those may look at anyone.
  world.readOthersAfresh(world.rules.machines);
  const isMatchNew = matchMachine?.pool.population.size === 0;
  if (isMatchNew) matchMachine.start();
  else matchMachine?.resume();
  for (const pool of pools) yield* pool.takeStates();
  matchMachine?.freezeIfDespawned();
  for (const player of players.values()) player.restartIfDespawned();
  world.readOthersAfresh(world.rules.machines);
}

function restoreRoom(world: WorldState, saved: SavedWorld): void {
  world.tick = saved.tick;
  world.refs.last = saved.lastRef;
  Object.assign(world.resolver, saved.room);
  for (const name of saved.objectNames) world.npcs.named.set(name, new Set());
  world.rewind.load(saved.rewind);
  world.journeys.load(saved.journeys);
  const { space, past, tickRate } = world.context;
  space.fastestBefore = saved.fastest ?? 0;
  world.effects.pending = saved.effects;
  for (const shot of world.effects.shots) {
    if (shot.ray || past.unswept) continue;
    // It was fired under rules that had no rays.
    const { vx, vy = 0, ticksLeft } = shot;
    const step = Math.sqrt(vx * vx + vy * vy) / tickRate;
    shot.ray = rayOf(space.terrain, shot, { x: vx, y: vy }, step, step * ticksLeft);
  }
  for (const block of saved.blocks) space.blocks.add(block);
  world.contacts.load(saved.contacts ?? []);
  world.touches.overlaps = new Map(saved.touches.map(([player, touched]) => [player, new Set(touched)]));
}

class PoolRestoration {
  private readonly machines: Restoration;
  private readonly hasChanged: boolean;

  constructor(
    private readonly world: WorldState,
    private readonly whole: SavedWorld,
    private readonly pool: Pool,
    private readonly saved: SavedPool,
    before: { definition: MachineDefinition; legend: Legend },
  ) {
    // Under other rules, the same machine may have other senses.
    const { definition } = pool.population.machine;
    this.hasChanged =
      whole.rulesVersion !== world.rulesVersion ||
      (before.definition !== definition && JSON.stringify(before.definition) !== JSON.stringify(definition));
    this.machines = new Restoration(pool.population, before.legend, saved.machines);
  }

  /** With the machines' values, but none of their states. */
  *takeBodies(): Generator<void> {
    const { world, whole, pool, saved } = this;
    const { space } = world.context;
    const count = saved.awake.length;
    pool.reserve(count);
    pool.movedThrough = saved.movedThrough;
    pool.frame = { ...saved.frame, buttons: this.buttonsByName(saved.frame.buttons) };
    yield* pool.body(0).loadAll(whole.bodyLegend, saved.bodies, count);
    const given = new Map(saved.given);
    for (let id = 0; id < count; id++) {
      if (id % ENTITIES_BETWEEN_YIELDS === 0) yield;
      this.machines.takeValues(id);
      if (!pool.population.has(id)) continue;
      pool.body(id).cell = NONE;
      pool.catchUp(id);
      const { vx, vy } = pool.body(id);
      space.fastestBefore = Math.max(space.fastestBefore, Math.abs(vx), Math.abs(vy));
      register(pool, id, pool.teams.of(id), given.get(id));
      if (pool.role === "npc") world.npcs.adopt(pool, id);
      world.targets.adopt(pool, id);
    }
    for (const [id, path] of saved.paths ?? []) world.context.paths.adopt(pool, id, path);
  }

  *takeStates(): Generator<void> {
    const { pool, saved, hasChanged } = this;
    for (let id = 0; id < saved.awake.length; id++) {
      if (id % ENTITIES_BETWEEN_YIELDS === 0) yield;
      if (!saved.machines.status[id] || !pool.population.has(id)) continue;
      const isAwake = hasChanged || saved.awake[id] !== 0 || pool.role !== "npc";
      if (isAwake) pool.sleep.wake(id);
      if (hasChanged) pool.sense(id, pool.senses.withMotion);
      this.machines.takeStates(id, hasChanged);
      if (!pool.population.has(id)) continue;
      if (hasChanged) pool.afterRedefine(id);
      if (!isAwake && pool.driver.isLive(id)) pool.sleep.fallAsleep(id, this.world.npcs.update(pool, id));
    }
  }

  private buttonsByName(mask: number): number {
    const held = this.whole.game.buttons.filter((_, bit) => (mask >> bit) & 1);
    const bits = this.world.rules.data.buttons.map((name, bit) => (held.includes(name) ? 1 << bit : 0));
    return bits.reduce((sum, bit) => sum + bit, 0);
  }
}
