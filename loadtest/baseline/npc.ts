// The five kinds of NPC in rooms/arena, written by hand. None of them leaves its floor, so none needs gravity.
import { Fighter, HALF_WIDTH } from "./fighter.js";
import { isFloor, isWall, type Post } from "./map.js";
import type { Player } from "./player.js";
import { TICK_RATE } from "./settings.js";

/** The furthest that any kind notices a player. */
export const RANGE = 400;

enum State {
  Rest,
  Patrol,
  Return,
  Respond,
  Chase,
  Attack,
  Flee,
  Eat,
  Recharge,
  Dead,
}

export interface Surroundings {
  strike(npc: Npc, damage: number, reach: number, bleeds: boolean): void;
  alert(npc: Npc, radius: number): void;
}

export abstract class Npc extends Fighter {
  /** The nearest living player that it notices. */
  target: Player | undefined = undefined;
  distance = Infinity;
  cell = -1;
  protected goal = 0;
  protected restSeconds: number;
  private waypoint = Math.round(Math.random());

  constructor(
    kind: number,
    maxHp: number,
    private readonly range: number,
    private readonly post: Post,
    private readonly origin: number,
    protected readonly room: Surroundings,
  ) {
    const [left, right] = post.path;
    super(kind, maxHp, origin + Math.round(left + Math.random() * (right - left)), post.y);
    // Each starts somewhere in a rest, so that no tick is busier than another.
    this.restSeconds = Math.random() * 4;
  }

  /** Makes the player its target, if it notices none nearer. Returns whether it had no target. */
  notice(player: Player): boolean {
    const { zone } = this.post;
    const x = player.x - this.origin;
    const { y } = player;
    const isInZone = !zone || (x >= zone.x && x <= zone.x + zone.width && y >= zone.y && y <= zone.y + zone.height);
    if (!isInZone) return false;
    const distance = Math.sqrt((player.x - this.x) ** 2 + (y - this.y) ** 2);
    if (distance > this.range || distance >= this.distance) return false;
    const isFirst = !this.target;
    this.target = player;
    this.distance = distance;
    return isFirst;
  }

  forget(): void {
    this.target = undefined;
    this.distance = Infinity;
  }

  onAlarm(_x: number): void {}

  step(): void {
    this.ticksInState++;
    if (this.hp > 0) this.think();
    else if (this.state !== State.Dead) this.enter(State.Dead);
    else if (this.after(5)) {
      this.respawn();
      this.rest(0, 0);
    }
  }

  protected abstract think(): void;

  protected rest(min: number, max: number): void {
    this.restSeconds = min + Math.random() * (max - min);
    this.enter(State.Rest);
  }

  protected patrol(): void {
    this.goal = this.origin + this.post.path[(this.waypoint ^= 1)];
    this.enter(State.Patrol);
  }

  /** Returns false at a wall or a ledge. */
  protected walk(speed: number): boolean {
    const x = this.x + (this.facing * speed) / TICK_RATE;
    const front = x + this.facing * HALF_WIDTH;
    if (isWall(front, this.y - 1) || !isFloor(front, this.y)) return false;
    this.moveTo(x);
    return true;
  }

  /** Returns whether it has come as near as it can. */
  protected goTo(x: number, speed: number): boolean {
    if (Math.abs(x - this.x) * TICK_RATE < speed) return true;
    this.face(Math.sign(x - this.x));
    return !this.walk(speed);
  }

  protected flee(speed: number): void {
    if (this.target) this.face(Math.sign(this.x - this.target.x));
    this.walk(speed);
  }
}

class Guard extends Npc {
  override onAlarm(x: number): void {
    if (this.state > State.Respond) return;
    this.goal = x;
    this.enter(State.Respond);
  }

  protected think(): void {
    if (this.state <= State.Respond && this.distance < 200) this.enter(State.Chase);
    switch (this.state) {
      case State.Rest:
        if (this.after(this.restSeconds)) this.patrol();
        break;
      case State.Patrol:
        if (this.goTo(this.goal, 60)) this.rest(1.5, 3);
        break;
      case State.Return:
        if (this.goTo(this.homeX, 60)) this.rest(1.5, 3);
        break;
      case State.Respond:
        if (this.goTo(this.goal, 150)) this.enter(State.Return);
        break;
      case State.Chase:
        if (this.distance > 320) this.enter(State.Return);
        else if (this.distance > 40) this.goTo(this.target!.x, 150);
        else {
          this.enter(State.Attack);
          this.face(Math.sign(this.target!.x - this.x));
          this.room.strike(this, 10, 48, false);
        }
        break;
      case State.Attack:
        if (this.after(0.9)) this.enter(State.Chase);
    }
  }
}

class Coward extends Guard {
  override hurt(damage: number): void {
    super.hurt(damage);
    if (this.hp > 0) this.panic();
  }

  protected override think(): void {
    if (this.distance < 120) this.panic();
    if (this.state !== State.Flee) super.think();
    else if (this.after(2) && this.distance > 200) this.enter(State.Return);
    else this.flee(180);
  }

  private panic(): void {
    if (this.state === State.Flee) return;
    this.enter(State.Flee);
    this.room.alert(this, 400);
  }
}

class Boar extends Npc {
  protected think(): void {
    const isAhead = this.target !== undefined && (this.target.x - this.x) * this.facing >= 0;
    switch (this.state) {
      case State.Rest:
        if (!this.after(this.restSeconds)) break;
        this.face(-this.facing);
        this.enter(State.Patrol);
        break;
      case State.Patrol:
        if (!this.walk(45)) this.rest(1, 1);
        else if (isAhead && this.distance < 220) this.enter(State.Chase);
        break;
      case State.Chase:
        if (isAhead && this.distance <= 36) {
          this.enter(State.Attack);
          this.room.strike(this, 12, 44, true);
        } else if (!isAhead || !this.walk(240)) this.rest(1, 1);
        break;
      case State.Attack:
        if (this.after(1)) this.enter(State.Patrol);
    }
  }
}

class Robot extends Npc {
  private battery = 100;

  protected think(): void {
    if (this.battery < 20 && this.state <= State.Patrol) this.enter(State.Return);
    switch (this.state) {
      case State.Rest:
        if (!this.after(this.restSeconds)) break;
        this.battery -= 15;
        this.patrol();
        break;
      case State.Patrol:
        if (!this.goTo(this.goal, 50)) break;
        this.battery -= 15;
        this.rest(2, 4);
        break;
      case State.Return:
        if (this.goTo(this.homeX, 50)) this.enter(State.Recharge);
        break;
      case State.Recharge:
        if (!this.after(4)) break;
        this.battery = 100;
        this.rest(0, 0);
    }
  }
}

class Villager extends Npc {
  private hunger = 0;

  override hurt(damage: number): void {
    super.hurt(damage);
    if (this.hp > 0) this.enter(State.Flee);
  }

  protected think(): void {
    switch (this.state) {
      case State.Rest:
        if (this.after(this.restSeconds)) this.choose();
        break;
      case State.Patrol:
        if (this.goTo(this.goal, 40)) this.choose();
        break;
      case State.Eat:
        if (this.after(3)) this.choose();
        break;
      case State.Flee:
        if (this.after(2) && this.distance > 100) this.choose();
        else this.flee(150);
    }
  }

  private choose(): void {
    this.hunger = (this.hunger + 1) % 5;
    if (this.hunger === 0) this.enter(State.Eat);
    else if (Math.random() < 0.5) this.patrol();
    else this.rest(2, 6);
  }
}

/** Each kind's class, its number on the wire, its hp and its range. */
const KINDS = {
  guard: [Guard, 1, 100, RANGE],
  coward: [Coward, 2, 60, RANGE],
  boar: [Boar, 3, 60, 300],
  robot: [Robot, 4, 80, 0],
  villager: [Villager, 5, 40, 120],
} as const;

export function createNpc(post: Post, origin: number, room: Surroundings): Npc {
  const [Kind, number, hp, range] = KINDS[post.kind as keyof typeof KINDS];
  return new Kind(number, hp, range, post, origin, room);
}
