import { type Machine, Population } from "../fsm/index.js";
import { Driver, type Host, type Variable } from "../fsm/internal.js";
import { Actor } from "./actor.js";
import { Body, NONE } from "./body.js";
import type { Change, WorldContext } from "./context.js";
import { fullHp, setHp } from "./health.js";
import type { Spawn } from "./map.js";
import type { Movement } from "./movement.js";
import type { Frame } from "./player.js";
import type { Kind } from "./rules.js";
import { type DeclaredSense, type DeclaredSenses, findSenses } from "./senses.js";
import { Sleep } from "./sleep.js";
import { travel } from "./travel.js";

/** Where an entity starts. */
export interface Placement {
  /** An index into the game's spawns, or NO_SPAWN. */
  spawn: number;
  x: number;
  y: number;
  facing: number;
  waypoint: number;
}

/** What keeps track of where a herd's entities are. */
export interface Index {
  /** Returns how many pixels the entity may walk on before this must be called again. */
  update(herd: Herd, id: number): number;
  remove(herd: Herd, id: number): void;
}

export interface HerdOptions {
  kind: Kind;
  kindIndex: number;
  machine: Machine;
  seed: number;
  /** Without one, its entities never sleep. */
  index?: Index;
}

/** The entities of one kind: their machines and their bodies, under the same ids. */
export class Herd implements Host {
  readonly kind: Kind;
  readonly kindIndex: number;
  readonly tickRate: number;
  readonly population: Population;
  readonly driver: Driver;
  readonly movement: Movement;
  readonly sleep = new Sleep(this);
  senses!: DeclaredSenses;
  hp: Variable | undefined;
  /** The last tick that bodies have moved through. */
  movedThrough = 0;
  /** The furthest up or down that any of them has been able to sense. */
  verticalRange = 0;
  /** A player's latest input. */
  frame: Frame = { moveX: 0, moveY: 0, buttons: 0 };
  private readonly index: Index | undefined;
  private readonly cursor = new Body();
  private readonly actor = new Actor(this);
  private pausesAtLedges = false;

  constructor(
    readonly context: WorldContext,
    { kind, kindIndex, machine, seed, index }: HerdOptions,
  ) {
    this.kind = kind;
    this.kindIndex = kindIndex;
    this.index = index;
    this.tickRate = context.tickRate;
    this.movement = context.space.movementFor(kind);
    this.population = new Population(machine, { tickRate: this.tickRate, seed, host: this });
    this.driver = new Driver(this.population);
    this.bind(machine);
  }

  get isPlayer(): boolean {
    return this.index === undefined;
  }

  ownerOf(id: number): Actor {
    this.actor.id = id;
    return this.actor;
  }

  beforeStep(id: number): void {
    this.sleep.onMachineDue(id);
  }

  onDespawn(id: number): void {
    this.index?.remove(this, id);
  }

  reserve(capacity: number): void {
    this.driver.reserve(capacity);
    this.cursor.reserve(capacity);
    this.sleep.reserve(capacity);
  }

  /** Returns its id. Its machine may have despawned it at once. */
  add(ref: number, { spawn, x, y, facing, waypoint }: Placement): number {
    const id = this.driver.nextId();
    if (id >= this.cursor.capacity) this.reserve(id + 1 + (id >> 2));
    const body = this.body(id);
    body.clear();
    body.ref = ref;
    body.spawn = spawn;
    body.homeX = x;
    body.homeY = y;
    body.facing = facing;
    body.waypoint = waypoint;
    body.cell = NONE;
    const zone = this.spawnOf(id)?.zone;
    const verticalRange = zone ? zone.bottom - zone.top : this.context.edition.verticalRange(this.kind);
    this.verticalRange = Math.max(this.verticalRange, verticalRange);
    this.placeAtHome(id);
    this.sleep.wake(id);
    // The caller may be an action that still holds the actor, which the newcomer's own actions will move.
    const acting = this.actor.id;
    this.population.spawn(undefined, this.startingParams(id));
    this.actor.id = acting;
    if (this.population.has(id)) {
      this.sense(id, this.senses.withContact);
      this.index?.update(this, id);
    }
    return id;
  }

  redefine(machine: Machine): void {
    // Entering a new state runs actions, which may read or move any of them.
    for (const id of this.ids()) {
      this.sleep.wake(id);
      this.sense(id, this.senses.withMotion);
    }
    this.bind(machine);
    this.population.redefine(machine);
    for (const id of this.ids()) {
      this.sense(id, this.senses.withContact);
      this.index?.update(this, id);
    }
  }

  *ids(): Generator<number> {
    for (let id = 0; id < this.driver.end; id++) if (this.population.has(id)) yield id;
  }

  /** Valid until the next call. */
  body(id: number): Body {
    return this.cursor.select(id);
  }

  /** Where the entity is now, however long it has slept. */
  xOf(id: number): number {
    const { x, vx, at } = this.body(id);
    return vx === 0 ? x : x + travel(vx, at, this.movedThrough, this.tickRate);
  }

  yOf(id: number): number {
    const { y, vy, at } = this.body(id);
    return this.movement.floats && vy !== 0 ? y + travel(vy, at, this.movedThrough, this.tickRate) : y;
  }

  /** Whether its position changes even while it sleeps. */
  isTravelling(id: number): boolean {
    const body = this.body(id);
    return body.vx !== 0 || (this.movement.floats && body.vy !== 0);
  }

  /** Brings the stored position up to date. */
  catchUp(id: number): void {
    const body = this.body(id);
    body.x = this.xOf(id);
    body.y = this.yOf(id);
    body.at = this.movedThrough;
  }

  spawnOf(id: number): Spawn | undefined {
    const { spawn } = this.body(id);
    return spawn < 0 ? undefined : this.context.spawns[spawn];
  }

  /** The left edge of the copy of the map that the entity belongs to. */
  originOf(id: number): number {
    const { homeX } = this.body(id);
    return homeX - (homeX % this.context.space.mapWidth);
  }

  sense(id: number, senses: DeclaredSense[]): void {
    for (let i = 0; i < senses.length; i++) this.driver.write(id, senses[i].param, senses[i].read(this.body(id), this));
  }

  /** Fires a trigger, and returns whether this kind has it. */
  fire(id: number, name: string): boolean {
    const trigger = this.population.machine.model.triggers.get(name);
    if (trigger) this.driver.fire(id, trigger);
    return trigger !== undefined;
  }

  report(id: number, change: Change): void {
    this.context.report(this.body(id).ref, change);
  }

  respawn(id: number): void {
    this.placeAtHome(id);
    setHp(this, id, fullHp(this, id));
    this.report(id, "teleported");
  }

  /** Runs the machines' physics lists, then moves the bodies of all who are awake through one tick. */
  move(): void {
    this.population.physics();
    this.sleep.stepAwake();
    this.movedThrough++;
  }

  stepBody(id: number): void {
    const body = this.body(id);
    if (body.watched) this.report(id, "stepped");
    if (!this.driver.isLive(id)) {
      this.movement.walk(body, 0);
      // It may have respawned before it froze.
      if (this.population.has(id)) this.index?.update(this, id);
      return;
    }
    this.movement.step(body, this.pausesAtLedges);
    if (this.movement.isLost(body.y)) this.onLost(id);
    this.sense(id, this.senses.withContact);
    if (this.index) this.sleep.fallAsleep(id, this.index.update(this, id));
    else this.sleep.stayAwake(id);
  }

  private bind({ model }: Machine): void {
    this.senses = findSenses(model);
    this.hp = model.params.get("hp");
    this.pausesAtLedges = this.context.edition.pausesAtLedges && model.params.has("ledgeAhead");
  }

  /** A machine that has been reloaded may no longer have every param that the map sets. */
  private startingParams(id: number): Spawn["params"] {
    const written = this.spawnOf(id)?.params;
    if (!written) return undefined;
    const { params } = this.population.machine.model;
    const fits = ([name, value]: [string, unknown]) => params.get(name)?.boolean === (typeof value === "boolean");
    return Object.fromEntries(Object.entries(written).filter(fits));
  }

  private placeAtHome(id: number): void {
    const body = this.body(id);
    body.x = body.homeX;
    body.y = this.movement.restingY(body.homeX, body.homeY);
    body.vx = body.air = 0;
    body.launch(0);
    body.goalX = NONE;
  }

  /** What falls out of the map dies or, if it cannot, goes home. */
  private onLost(id: number): void {
    if (this.hp) setHp(this, id, 0);
    else this.respawn(id);
  }
}
