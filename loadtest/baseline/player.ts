// rooms/arena/player.yaml, written by hand.
import type { Input } from "../../src/protocol/index.js";
import { Fighter, HALF_WIDTH, HEIGHT } from "./fighter.js";
import { isFloor, isWall, START, TILE, WORLD_WIDTH } from "./map.js";
import { TICK_RATE } from "./settings.js";

export const BUTTONS = ["cancel", "jump", "charge", "fire"];
const [JUMP, CHARGE, FIRE] = [2, 4, 8];
const [WALK_SPEED, RUN_SPEED, BRAKING, JUMP_SPEED, GRAVITY] = [120, 240, 900, 720, 1800];

enum Body {
  Idle,
  Bored,
  Walk,
  Run,
  Slide,
  Jump,
  Fall,
  Dead,
}

enum Skill {
  Ready,
  Charging,
  Slash,
  Blast,
}

export interface Weapons {
  strike(player: Player, damage: number, reach: number, isAround: boolean): void;
  shoot(player: Player): void;
}

export class Player extends Fighter {
  private vx = 0;
  private vy = 0;
  private pace = WALK_SPEED;
  private isGrounded = true;
  private held = 0;
  private skill = Skill.Ready;
  private skillTicks = 0;
  private reloadTicks = 0;
  private bleedTicks = 0;

  constructor(
    origin: number,
    private readonly weapons: Weapons,
  ) {
    super(0, 100, origin + START.x, START.y);
  }

  step({ moveX = 0, buttons = 0 }: Partial<Input>): void {
    const pressed = buttons & ~this.held;
    this.held = buttons;
    this.stepBody(Math.sign(moveX), (pressed & JUMP) !== 0);
    this.stepSkill((pressed & CHARGE) !== 0, (buttons & CHARGE) !== 0);
    this.stepWeapon((buttons & FIRE) !== 0);
    this.stepBleeding();
    this.move();
  }

  bleed(): void {
    this.bleedTicks = 4 * TICK_RATE;
    this.synced.bleeding = true;
  }

  private stepBody(moveX: number, jumps: boolean): void {
    this.ticksInState++;
    if (this.hp <= 0 && this.state !== Body.Dead) this.enter(Body.Dead);
    if (this.state < Body.Jump && (jumps || !this.isGrounded)) {
      if (jumps) this.vy = -JUMP_SPEED;
      this.isGrounded = false;
      this.enter(jumps ? Body.Jump : Body.Fall);
    }
    switch (this.state) {
      case Body.Idle:
      case Body.Bored:
        if (moveX !== 0) this.walk();
        else if (this.state === Body.Idle && this.after(5)) this.enter(Body.Bored);
        break;
      case Body.Walk:
        if (moveX === 0) this.enter(Body.Idle);
        else if (this.after(0.6)) this.run();
        break;
      case Body.Run:
        if (moveX === 0) this.enter(Body.Slide);
        break;
      case Body.Slide:
        if (moveX !== 0) this.walk();
        else if (this.after(0.25)) this.enter(Body.Idle);
        break;
      case Body.Dead:
        if (!this.after(3)) break;
        this.respawn();
        this.enter(Body.Idle);
        break;
      default:
        if (!this.isGrounded) {
          if (this.state === Body.Jump && this.after(0.4)) this.enter(Body.Fall);
        } else if (moveX === 0) this.enter(Body.Idle);
        else if (this.pace > WALK_SPEED) this.run();
        else this.walk();
    }
    if (this.state === Body.Idle) this.pace = WALK_SPEED;
    if (this.state === Body.Slide) this.vx = this.facing * Math.max(0, Math.abs(this.vx) - BRAKING / TICK_RATE);
    else this.vx = this.state === Body.Dead ? 0 : moveX * this.pace;
    this.face(Math.sign(this.vx));
  }

  private walk(): void {
    this.pace = WALK_SPEED;
    this.enter(Body.Walk);
  }

  private run(): void {
    this.pace = RUN_SPEED;
    this.enter(Body.Run);
  }

  private stepSkill(isPressed: boolean, isHeld: boolean): void {
    const seconds = ++this.skillTicks / TICK_RATE;
    if (this.skill === Skill.Ready) {
      if (isPressed && this.hp > 0) this.useSkill(Skill.Charging);
    } else if (this.skill !== Skill.Charging) {
      if (seconds >= (this.skill === Skill.Slash ? 0.4 : 0.8)) this.useSkill(Skill.Ready);
    } else if (this.hp <= 0) this.useSkill(Skill.Ready);
    else if (!isHeld || seconds >= 3.5)
      this.useSkill(seconds >= 2 ? Skill.Blast : seconds >= 0.5 ? Skill.Slash : Skill.Ready);
  }

  private useSkill(skill: Skill): void {
    this.synced.skill = this.skill = skill;
    this.skillTicks = 0;
    if (skill === Skill.Slash) this.weapons.strike(this, 60, 80, false);
    if (skill === Skill.Blast) this.weapons.strike(this, 150, 200, true);
  }

  private stepWeapon(isHeld: boolean): void {
    if (--this.reloadTicks > 0) return;
    const fires = isHeld && this.hp > 0;
    if (fires || this.reloadTicks === 0) this.synced.firing = fires;
    if (!fires) return;
    this.reloadTicks = Math.round(0.3 * TICK_RATE);
    this.weapons.shoot(this);
  }

  private stepBleeding(): void {
    if (this.bleedTicks === 0) return;
    if (this.bleedTicks % Math.ceil(TICK_RATE / 2) === 0) this.hurt(1);
    this.bleedTicks = this.hp > 0 ? this.bleedTicks - 1 : 0;
    if (this.bleedTicks === 0) this.synced.bleeding = false;
  }

  private move(): void {
    const x = this.x + this.vx / TICK_RATE;
    const front = x + Math.sign(this.vx) * HALF_WIDTH;
    const isBlocked = front >= WORLD_WIDTH || isWall(front, this.y - 1) || isWall(front, this.y - HEIGHT);
    if (x !== this.x && !isBlocked) this.moveTo(x);

    if (this.isGrounded && this.standsAt(this.y)) return;
    this.vy += GRAVITY / TICK_RATE;
    const y = this.y + this.vy / TICK_RATE;
    let floor = Math.ceil(this.y / TILE) * TILE;
    while (floor <= y && !this.standsAt(floor)) floor += TILE;
    this.isGrounded = floor <= y;
    if (this.isGrounded) this.vy = 0;
    this.y = this.isGrounded ? floor : y;
    this.synced.y = Math.round(this.y);
  }

  private standsAt(y: number): boolean {
    return isFloor(this.x - HALF_WIDTH + 1, y) || isFloor(this.x + HALF_WIDTH - 1, y);
  }
}
