import { type Machine, Population } from "../fsm/index.js";
import type { State, Variable } from "../fsm/define/model.js";
import { nextAwake } from "../fsm/run/scheduler.js";
import { Status } from "../fsm/run/store.js";
import { Actor, type Deeds } from "./actor.js";
import { Body, BODY_WORDS, NONE } from "./body.js";
import type { Grid } from "./grid.js";
import { Physics } from "./side/movement.js";
import type { GameData, Kind, Spawn } from "./rules.js";
import { findSenses, NO_DISTANCE, type Senses } from "./senses.js";
import type { Terrain } from "./side/terrain.js";
import { travel } from "./travel.js";

export interface Habitat {
  data: Pick<GameData, "tickRate" | "gravity" | "kinds">;
  terrain: Terrain;
  spawns: Spawn[];
  deeds?: Deeds;
}

/**
 * The entities of one kind: their machines and their bodies, under the same ids. A body that stands or walks steadily
 * is left alone like a sleeping machine, with an alarm set for the first tick in which its senses could change.
 */
export class Herd {
  readonly population: Population;
  readonly kind: Kind;
  readonly physics: Physics;
  readonly tickRate: number;
  readonly deeds: Deeds | undefined;
  senses!: Senses;
  /** The last tick that bodies have moved through. */
  movedThrough = 0;
  /** The input that `move` follows; always 0 for NPCs. */
  moveX = 0;
  /** Counts what did not follow from its own frames, such as blows and edits. A predicting client must be told. */
  surprises = 0;
  /** Told of each entity whose motion, hp or standing may have changed. All others go on as they were. */
  onTouch: ((id: number) => void) | undefined = undefined;
  private readonly cursor = new Body();
  private readonly actor = new Actor(this);
  /** Whose bodies must be stepped in this tick. An id may be listed twice. */
  private readonly stirred: number[] = [];
  private stirredCount = 0;
  private statesReadingHome!: State[];

  constructor(
    private readonly habitat: Habitat,
    readonly kindIndex: number,
    machine: Machine,
    seed: number,
    private readonly grid?: Grid,
  ) {
    const { tickRate, gravity, kinds } = habitat.data;
    this.kind = kinds[kindIndex];
    this.tickRate = tickRate;
    this.deeds = habitat.deeds;
    this.physics = new Physics(habitat.terrain, this.kind, tickRate, gravity);
    this.population = new Population(machine, { tickRate, seed });
    this.population.ownerOf = (id) => {
      this.stir(id);
      this.actor.id = id;
      return this.actor;
    };
    this.bind(machine);
  }

  redefine(machine: Machine): void {
    this.bind(machine);
    this.population.redefine(machine);
    for (let id = 0; id < this.population.store.end; id++) {
      if (!this.population.has(id)) continue;
      this.stir(id);
      this.senseContacts(id);
    }
  }

  private bind({ model }: Machine): void {
    const { homeDistance } = (this.senses = findSenses(model));
    this.statesReadingHome = model.states.filter(({ any, transitions }) =>
      [...any, ...transitions].some(({ reads }) => reads.has(homeDistance!)),
    );
  }

  reserve(capacity: number): void {
    this.population.store.reserve(capacity);
    this.cursor.reserve(capacity);
  }

  /** Valid until the next call. */
  body(id: number): Body {
    return this.cursor.select(id);
  }

  /** Where the entity is now, however long it has been left alone. */
  xOf(id: number): number {
    const { x, vx, at } = this.body(id);
    return vx === 0 ? x : x + travel(vx, at, this.movedThrough, this.tickRate);
  }

  /** Undefined for a kind that cannot be hurt. */
  hpOf(id: number): number | undefined {
    return this.senses.hp && this.population.store.read(id, this.senses.hp);
  }

  isAlive(id: number): boolean {
    return this.senses.hp === undefined || this.population.store.read(id, this.senses.hp) > 0;
  }

  fullHp(id: number): number {
    return Number(this.spawnOf(id).params?.hp ?? this.senses.hp?.initial ?? 0);
  }

  spawnOf(id: number): Spawn {
    return this.habitat.spawns[this.body(id).spawn];
  }

  /** The left edge of the copy of the map that the entity belongs to. */
  originOf(id: number): number {
    const { homeX } = this.body(id);
    return homeX - (homeX % this.habitat.terrain.mapWidth);
  }

  add(spawn: number, homeX: number, facing: number, waypoint = 0): number {
    const { store } = this.population;
    const id = store.nextId();
    if (id >= store.wake.length) this.reserve(id + 1 + (id >> 2));
    const body = this.body(id);
    body.words.fill(0, body.row, body.row + BODY_WORDS);
    body.spawn = spawn;
    body.homeX = body.callX = homeX;
    body.facing = facing;
    body.waypoint = waypoint;
    body.targetX = body.cell = NONE;
    this.placeAtHome(id);
    // A machine that has been reloaded may no longer have every param that the map sets.
    const { params } = this.spawnOf(id);
    const fits = ([name, value]: [string, unknown]) =>
      store.model.params.get(name)?.boolean === (typeof value === "boolean");
    this.population.spawn(undefined, params && Object.fromEntries(Object.entries(params).filter(fits)));
    if (this.population.has(id)) {
      this.senseContacts(id);
      this.grid?.file(this, id);
    }
    return id;
  }

  respawn(id: number): void {
    this.placeAtHome(id);
    this.write(id, this.senses.hp, this.fullHp(id));
  }

  private placeAtHome(id: number): void {
    const { y } = this.spawnOf(id);
    const body = this.body(id);
    body.x = body.homeX;
    body.y = y + this.physics.toFloor(body.x, y, 1 << 30);
    body.at = this.movedThrough;
    body.vx = body.vy = body.air = 0;
    body.goal = NONE;
  }

  hurt(id: number, damage: number, effect: string | undefined): void {
    this.write(id, this.senses.hp, Math.max(0, this.hpOf(id)! - damage));
    this.surprises++;
    this.onTouch?.(id);
    this.fire(id, "hit");
    if (effect !== undefined) this.fire(id, effect);
  }

  /** Fires a trigger if this kind has it. */
  fire(id: number, name: string): boolean {
    const { store } = this.population;
    const trigger = store.model.triggers.get(name);
    if (trigger) store.fire(id, trigger);
    return trigger !== undefined;
  }

  write(id: number, param: Variable | undefined, value: number | boolean): void {
    if (param !== undefined) this.population.store.write(id, param, +value);
  }

  /** Brings up to date the bodies, and the senses that change as they walk, of all that are about to think. */
  sense(): void {
    const { store } = this.population;
    const tick = store.tick + 1;
    for (let id = nextAwake(store, 0, tick); id < store.end; id = nextAwake(store, id + 1, tick)) {
      if (store.status[id] !== Status.Live) continue;
      const { x, homeX } = this.stir(id);
      this.senseTarget(id, x);
      this.write(id, this.senses.homeDistance, Math.abs(x - homeX));
    }
  }

  /** For one whose target has moved, come or gone. Most of the time that changes no choice, and it sleeps on. */
  retarget(id: number): void {
    const { store, scheduler } = this.population;
    const alarm = store.wake[id];
    if (alarm <= store.tick + 1 || store.status[id] !== Status.Live) return;
    this.senseTarget(id, this.xOf(id));
    if (store.wake[id] === alarm) return;
    scheduler.peek(id);
    store.wakeBy(id, alarm);
  }

  private senseTarget(id: number, x: number): void {
    const { hasTarget, distance, targetAhead } = this.senses;
    const body = this.body(id);
    const sees = body.targetX !== NONE;
    this.write(id, hasTarget, sees);
    this.write(id, distance, sees ? body.distance : NO_DISTANCE);
    this.write(id, targetAhead, sees && (body.targetX - x) * body.facing >= 0);
  }

  private stir(id: number): Body {
    const x = this.xOf(id);
    const body = this.body(id);
    body.x = x;
    body.at = this.movedThrough;
    if (this.stirredCount === 0 || this.stirred[this.stirredCount - 1] !== id) this.stirred[this.stirredCount++] = id;
    return body;
  }

  move(): void {
    this.population.physics();
    const { store } = this.population;
    const tick = this.movedThrough + 1;
    for (let i = 0; i < this.stirredCount; i++) {
      const id = this.stirred[i];
      const body = this.body(id);
      if (body.at === tick) continue;
      this.onTouch?.(id);
      if (store.status[id] !== Status.Live) {
        body.vx = 0;
        if (store.status[id] === Status.Free) this.grid?.remove(this, id);
        continue;
      }
      this.physics.step(body);
      if (body.y >= this.habitat.terrain.pitY) this.perish(id, tick);
      this.senseContacts(id);
      if (this.grid) this.setAlarm(id, this.grid.file(this, id));
    }
    this.stirredCount = 0;
    this.movedThrough = tick;
  }

  /** What falls out of the map dies or, if it cannot, goes home. */
  private perish(id: number, tick: number): void {
    if (this.senses.hp) return this.write(id, this.senses.hp, 0);
    this.placeAtHome(id);
    this.body(id).at = tick;
  }

  private senseContacts(id: number): void {
    const { grounded, airTime, wallAhead, ledgeAhead, arrived } = this.senses;
    const { x, y, facing, air, goal } = this.body(id);
    this.write(id, grounded, air === 0);
    this.write(id, arrived, goal === NONE);
    if (airTime) this.write(id, airTime, air / this.tickRate);
    if (wallAhead) this.write(id, wallAhead, this.physics.toWall(x, y, facing, 1) === 0);
    if (ledgeAhead) this.write(id, ledgeAhead, air === 0 && this.physics.toLedge(x, y, facing, 1) === 0);
  }

  private setAlarm(id: number, longestRun: number): void {
    const { store } = this.population;
    const next = store.tick + 1;
    // Now, while its row is in the cache.
    if (store.wake[id] <= next) this.population.scheduler.peek(id);
    if (store.wake[id] <= next) return;
    const body = this.body(id);
    if (body.air > 0 || store.physical[id] !== 0 || this.needsHomeDistance(id, body)) store.wakeBy(id, next);
    else if (body.vx !== 0) {
      store.wakeBy(
        id,
        next + Math.floor((this.physics.clearRun(body, longestRun) * this.tickRate) / Math.abs(body.vx)),
      );
    }
  }

  private needsHomeDistance(id: number, body: Body): boolean {
    const { store } = this.population;
    for (const state of this.statesReadingHome) {
      if (!store.isActive(id, state)) continue;
      return body.vx !== 0 || store.read(id, this.senses.homeDistance!) !== Math.abs(body.x - body.homeX);
    }
    return false;
  }
}
