import type { Value } from "../fsm/index.js";
import { quote, suggest } from "../fsm/internal.js";
import { vectorOf } from "./angles.js";
import { MOST_INDEXED } from "./body.js";
import type { PlainEffect } from "./effects.js";
import type { Herd } from "./herd.js";
import { type Point, TOP_OF_SKY, wholeSpeed } from "./movement.js";
import { Neighbor } from "./neighbor.js";
import { clearPoint } from "./placement.js";
import { aimAt } from "./targets.js";

export interface Strike {
  damage: number;
  reach: number;
  /** To both sides, above and below, and not only ahead. */
  around?: boolean;
  /** A trigger fired on whatever is hit, besides `hit`. */
  effect?: string;
}

export interface Shoot {
  damage: number;
  speed: number;
  range: number;
  effect?: string;
}

export interface Alert {
  trigger: string;
  radius: number;
}

export interface SpawnNpcs {
  kind: string;
  count?: number;
  /** From the spawner, or from `at`. */
  dx?: number;
  dy?: number;
  /** A ref, or the name of objects in the map. */
  at?: number | string;
  params?: Record<string, Value>;
}

export interface Send {
  /** A ref, `match`, a group, or the name of objects in the map. */
  to: number | string;
  trigger: string;
  with?: Record<string, Value>;
}

/** An axis that is left out keeps its speed. */
export interface Velocity {
  x?: number;
  y?: number;
  angle?: number;
  speed?: number;
}

const DEFAULT_PATROL = [96, -96];
const FAR = 4096;
const LONGEST_FLIGHT_SECONDS = 10;

/** The entity behind `self.owner` in a game's machines. Like `self`, it is reused: do not keep it. */
export class Actor {
  /** @internal */
  id = 0;
  /** @internal */
  private readonly herd: Herd;

  /** @internal */
  constructor(herd: Herd) {
    this.herd = herd;
  }

  private get body() {
    return this.herd.body(this.id);
  }

  get x(): number {
    return this.body.x;
  }

  get y(): number {
    return this.body.y;
  }

  get facing(): number {
    return this.body.facing;
  }

  get ref(): number {
    return this.body.ref;
  }

  /** Assigning it is the action `team`. */
  get team(): string {
    return this.herd.context.teams[this.herd.teams.of(this.id)];
  }

  set team(name: string) {
    const { teams } = this.herd.context;
    if (!teams.includes(name)) throw new RangeError(`there is no team ${quote(name)}. ${suggest(name, teams)}`);
    this.herd.teams.move(this.id, teams.indexOf(name));
    this.herd.report(this.id, "affected");
  }

  /** The others whose feet are within `radius`, or only those of a group, nearest first. */
  near(radius: number, group?: string): Neighbor[] {
    const { ref, x, y } = this.body;
    this.noteUnforeseen();
    const entities = this.herd.context.near({ x, y }, radius, group);
    return entities.filter((entity) => entity.ref !== ref).map((entity) => new Neighbor(entity));
  }

  stop(): void {
    this.walk(0);
  }

  /** Goes the way it faces until told otherwise or stopped by a wall. It will walk off a ledge. */
  walk(speed: number): void {
    this.herd.movement.walk(this.body, speed);
  }

  /** Goes to `x`, or as near as walls and ledges let it; then `arrived` is true. */
  walkTo(x: number, speed: number): void {
    if (Number.isNaN(Number(x))) throw new RangeError(`walkTo was given ${x} for x`);
    this.goTo(x, this.y, speed);
  }

  face(direction: number): void {
    this.herd.movement.face(this.body, direction, 0);
  }

  turn(): void {
    this.herd.movement.turn(this.body);
  }

  move(speed: number): void {
    const { moveX, moveY } = this.herd.frame;
    this.herd.movement.steer(this.body, moveX, moveY, speed);
  }

  brake(deceleration: number): void {
    this.herd.movement.brake(this.body, Math.ceil(deceleration / this.herd.tickRate));
  }

  jump(speed: number): void {
    this.body.launch(-wholeSpeed(speed));
  }

  patrol(speed: number): void {
    const { body, herd } = this;
    const path = herd.spawnOf(this.id)?.path;
    const points = path ?? DEFAULT_PATROL;
    const origin = path ? herd.originOf(this.id) : body.homeX;
    const point = points[body.waypoint % points.length];
    body.waypoint = (body.waypoint + 1) % Math.min(points.length, MOST_INDEXED);
    this.goTo(origin + point, body.homeY, speed);
  }

  goHome(speed: number): void {
    const { homeX, homeY } = this.body;
    this.goTo(homeX, homeY, speed);
  }

  goToCall(speed: number): void {
    const { homeX, homeY, callDx, callDy } = this.body;
    this.goTo(homeX + callDx, homeY + callDy, speed);
  }

  faceTarget(): void {
    const { body } = this;
    if (body.target !== 0) this.herd.movement.face(body, body.targetX - body.x, body.targetDy);
  }

  chase(speed: number): void {
    const { target, targetX, targetDy, y } = this.body;
    if (target === 0) this.stop();
    else this.goTo(targetX, y + targetDy, speed);
  }

  flee(speed: number): void {
    const { target, targetX, targetDy, x, y, facing } = this.body;
    const dx = target === 0 || targetX === x ? facing : x - targetX;
    const dy = target === 0 ? 0 : -targetDy;
    const scale = FAR / this.herd.movement.distance(dx, dy);
    this.goTo(x + dx * scale, y + dy * scale, speed);
  }

  respawn(): void {
    this.herd.respawn(this.id);
  }

  strike({ damage, reach, around, effect }: Strike): void {
    const { x, y, facing, ref } = this.body;
    const { context, kind, teams, movement } = this.herd;
    const spread = around ? reach / 2 : 0;
    context.enqueue({
      type: "strike",
      doer: ref,
      team: teams.of(this.id),
      damage: finiteDamage(damage),
      trigger: effect,
      angle: around ? undefined : movement.heading(this.body),
      x,
      y,
      left: around || facing < 0 ? x - reach : x,
      right: around || facing > 0 ? x + reach : x,
      top: y - kind.height - spread,
      bottom: y + spread,
    });
  }

  shoot({ damage, speed, range, effect }: Shoot): void {
    const { x, y, facing, ref } = this.body;
    const { context, kind, teams, tickRate } = this.herd;
    context.enqueue({
      type: "shot",
      doer: ref,
      team: teams.of(this.id),
      damage: finiteDamage(damage),
      trigger: effect,
      x,
      y: y - (kind.height >> 1),
      vx: wholeSpeed(speed * facing),
      ticksLeft: Math.ceil(Math.min(LONGEST_FLIGHT_SECONDS, Math.abs(range / speed)) * tickRate),
    });
  }

  alert({ trigger, radius }: Alert): void {
    const { x, y, ref } = this.body;
    this.herd.context.enqueue({ type: "alert", doer: ref, x, y, radius, trigger });
  }

  velocity({ x, y, angle, speed }: Velocity): void {
    if ((angle === undefined) !== (speed === undefined)) throw new TypeError("velocity takes angle and speed together");
    const wanted = angle === undefined ? { x, y } : vectorOf(angle, speed!);
    this.herd.movement.setVelocity(this.body, wanted.x, wanted.y);
  }

  /** For movement of one's own. Returns false, and stays, if that is in a wall of the map. */
  place(x: number, y: number): boolean {
    const point = this.inWorld(x, y);
    if (this.herd.movement.overlapsWall(point.x, point.y)) return false;
    this.herd.place(this.id, point);
    return true;
  }

  /** To a ref, or to an object of the map by its name. It arrives at rest. */
  teleport(place: number | string): void {
    const { herd, id } = this;
    const wanted = this.locate(place);
    const point = wanted && clearPoint(herd.movement, wanted);
    if (!point) return;
    herd.movement.reset(this.body);
    herd.place(id, point);
    herd.report(id, "teleported");
  }

  setHome(): void {
    const { body } = this;
    body.callDx += body.homeX - body.x;
    body.callDy += body.homeY - body.y;
    body.homeX = body.x;
    body.homeY = body.y;
  }

  /** With 0, it goes back to the nearest enemy. */
  setTarget(ref: number): void {
    const { herd, id } = this;
    const target = herd.context.byRef(ref);
    this.noteUnforeseen();
    if (ref === 0) this.body.keptTarget = 0;
    if (!target?.isAlive) return;
    aimAt(herd, id, ref, target.x, target.y);
    this.body.keptTarget = ref;
    herd.context.keepTarget(this.ref);
    herd.sense(id, herd.senses.withTarget);
  }

  spawn({ kind, count = 1, dx = 0, dy = 0, at, params }: SpawnNpcs): void {
    const from = at === undefined ? this : this.locate(at);
    if (!from || !(count >= 1)) return;
    const { x, y } = this.inWorld(from.x + dx, from.y + dy);
    const { ref, facing } = this.body;
    const given = params && finiteValues(params);
    this.herd.context.enqueue({
      type: "spawn",
      doer: ref,
      kind,
      count: Math.floor(count),
      x,
      y,
      facing,
      params: given,
    });
  }

  despawn(): void {
    if (this.herd.role !== "npc") throw new Error("only an NPC can despawn");
    this.herd.population.despawn(this.id);
  }

  send({ to, trigger, with: fields = {} }: Send): void {
    this.herd.context.enqueue({ type: "send", doer: this.ref, to, trigger, fields: finiteValues(fields) });
  }

  lock(): void {
    this.actOnRoom("lock");
  }

  unlock(): void {
    this.actOnRoom("unlock");
  }

  close(): void {
    this.actOnRoom("close");
  }

  reset(): void {
    this.actOnRoom("reset");
  }

  /** @internal Call when an action of the game's own code has run. */
  noteAction(name: string): void {
    if (!this.herd.context.sharedActions.has(name)) this.noteUnforeseen();
  }

  private noteUnforeseen(): void {
    if (this.herd.isPlayer) this.herd.report(this.id, "affected");
  }

  private actOnRoom(type: PlainEffect["type"]): void {
    if (this.herd.role !== "match") throw new Error(`only the match can ${type}`);
    this.herd.context.enqueue({ type, doer: this.ref });
  }

  /** Undefined for a ref that has gone. */
  private locate(place: number | string): Point | undefined {
    const { herd, id } = this;
    const { places } = herd.context;
    if (typeof place === "number") {
      this.noteUnforeseen();
      const entity = herd.context.byRef(place);
      return entity && { x: entity.x, y: entity.y };
    }
    const points = places.get(place);
    if (!points) throw new RangeError(`the map has no object ${quote(place)}. ${suggest(place, places.keys())}`);
    const { x, y } = points[points.length > 1 ? Math.floor(herd.driver.random(id) * points.length) : 0];
    return { x: herd.originOf(id) + x, y };
  }

  private inWorld(x: number, y: number): Point {
    if (Number.isNaN(x + y)) throw new RangeError(`${x}, ${y} is not a point`);
    const { width, height } = this.herd.context.space;
    return {
      x: Math.max(0, Math.min(width - 1, Math.round(x))),
      y: Math.max(TOP_OF_SKY, Math.min(height, Math.round(y))),
    };
  }

  private goTo(x: number, y: number, speed: number): void {
    this.herd.movement.goTo(this.body, x, y, speed);
  }
}

/** The owner in a machine test, which has no world: it stands still, and its actions do nothing. */
export const INERT_ACTOR = {
  ...Object.fromEntries(Object.getOwnPropertyNames(Actor.prototype).map((method) => [method, () => {}])),
  x: 0,
  y: 0,
  facing: 1,
  ref: 1,
  team: "neutral",
  near: () => [],
};

/** A throw here freezes only the entity that struck. One when the blow lands would end the room. */
function finiteDamage(damage: number): number {
  if (!Number.isFinite(damage)) throw new RangeError(`damage is ${damage}`);
  return damage;
}

/** A copy, checked now for the same reason. */
function finiteValues(values: Record<string, Value>): Record<string, Value> {
  for (const [name, value] of Object.entries(values)) {
    if (typeof value !== "boolean" && !Number.isFinite(value))
      throw new RangeError(`${quote(name)} is ${quote(value)}`);
  }
  return { ...values };
}
