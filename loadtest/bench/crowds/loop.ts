import { type Battle, battleScene, type Scene, SOLDIER, TILE } from "./scenes.js";

const CELL = 64;
const TICK_RATE = 30;
const STEP = SOLDIER.speed / TICK_RATE;
const HALF = SOLDIER.size / 2;

const enum State {
  Chase,
  Swing,
  Retreat,
}

interface Soldier {
  x: number;
  y: number;
  vx: number;
  vy: number;
  team: number;
  hp: number;
  state: State;
  ticksLeft: number;
  target: Soldier | undefined;
  distance: number;
  /** The next in its cell. */
  next: Soldier | undefined;
}

/**
 * The battle as a careful programmer writes it by hand: objects, a switch, and a grid that is filled afresh in each tick and
 * searched in growing rings. With `isLazy`, only those who chase know their nearest enemy, which a machine's senses do not allow.
 */
export class PlainBattle {
  strikes = 0;
  private readonly soldiers: Soldier[];
  private readonly scene: Scene;
  private readonly range: number;
  private readonly walls: Uint8Array;
  private readonly cells: (Soldier | undefined)[];
  private readonly columns: number;
  private readonly rows: number;

  constructor(
    battle: Battle,
    private readonly isLazy: boolean,
  ) {
    const scene = (this.scene = battleScene(battle));
    this.range = battle.range ?? 400;
    this.walls = Uint8Array.from({ length: scene.columns * scene.rows }, (_, at) =>
      Number(scene.isWall(at % scene.columns, Math.floor(at / scene.columns))),
    );
    this.columns = Math.floor((scene.columns * TILE) / CELL) + 1;
    this.rows = Math.floor((scene.rows * TILE) / CELL) + 1;
    this.cells = new Array(this.columns * this.rows).fill(undefined);
    const rest = { hp: 1e9, state: State.Chase, ticksLeft: 0, target: undefined, next: undefined };
    this.soldiers = scene.npcs.map(({ x, y, team }) => ({
      x: x + 0.5,
      y: y - 0.5,
      vx: 0.5,
      vy: 0.5,
      distance: 0.5,
      team,
      ...rest,
    }));
  }

  step(): void {
    const { soldiers, cells } = this;
    cells.fill(undefined);
    for (const one of soldiers) {
      const cell = ((one.y / CELL) | 0) * this.columns + ((one.x / CELL) | 0);
      one.next = cells[cell];
      cells[cell] = one;
    }
    for (const one of soldiers) if (!this.isLazy || one.state === State.Chase) this.findTarget(one);
    for (const one of soldiers) this.think(one);
    for (const one of soldiers) {
      if (one.vx !== 0 && !this.isInWall(one.x + one.vx, one.y)) one.x += one.vx;
      if (one.vy !== 0 && !this.isInWall(one.x, one.y + one.vy)) one.y += one.vy;
    }
  }

  private think(one: Soldier): void {
    switch (one.state) {
      case State.Chase:
        if (!one.target || one.distance >= SOLDIER.reach) return this.steer(one, STEP);
        this.strike(one, one.target);
        one.vx = one.vy = 0;
        one.state = State.Swing;
        one.ticksLeft = SOLDIER.swing * TICK_RATE;
        break;
      case State.Swing:
        if (--one.ticksLeft > 0) return;
        this.steer(one, -STEP);
        one.state = State.Retreat;
        one.ticksLeft = SOLDIER.retreat * TICK_RATE;
        break;
      case State.Retreat:
        if (--one.ticksLeft <= 0) one.state = State.Chase;
    }
  }

  private steer(one: Soldier, step: number): void {
    const dx = one.target ? one.target.x - one.x : 0;
    const dy = one.target && this.scene.world === "top" ? one.target.y - one.y : 0;
    const scale = step / (Math.sqrt(dx * dx + dy * dy) || 1);
    one.vx = dx * scale;
    one.vy = dy * scale;
  }

  private findTarget(one: Soldier): void {
    const { cells, columns, rows } = this;
    const column = (one.x / CELL) | 0;
    const row = (one.y / CELL) | 0;
    const toEdge = Math.min(
      one.x - column * CELL,
      (column + 1) * CELL - one.x,
      one.y - row * CELL,
      (row + 1) * CELL - one.y,
    );
    let best = this.range * this.range;
    let target: Soldier | undefined;
    for (let ring = 0, reach = 0; reach * reach < best; reach = toEdge + CELL * ring++) {
      for (let y = Math.max(0, row - ring); y <= Math.min(rows - 1, row + ring); y++) {
        const stride = y === row - ring || y === row + ring ? 1 : 2 * ring;
        for (let x = column - ring; x <= column + ring; x += stride) {
          for (let other = x >= 0 && x < columns ? cells[y * columns + x] : undefined; other; other = other.next) {
            const squared = (other.x - one.x) * (other.x - one.x) + (other.y - one.y) * (other.y - one.y);
            if (squared >= best || other.team === one.team || other.hp <= 0) continue;
            best = squared;
            target = other;
          }
        }
      }
    }
    one.target = target;
    one.distance = Math.sqrt(best);
  }

  /** Hits every enemy that overlaps a box ahead. */
  private strike(one: Soldier, target: Soldier): void {
    const { cells, columns, rows } = this;
    const share = SOLDIER.reach / 2 / (one.distance || 1);
    const x = one.x + (target.x - one.x) * share;
    const y = one.y + (target.y - one.y) * share;
    const reach = SOLDIER.reach / 2 + HALF;
    this.strikes++;
    for (let row = Math.max(0, ((y - reach) / CELL) | 0); row <= Math.min(rows - 1, (y + reach) / CELL); row++) {
      for (
        let column = Math.max(0, ((x - reach) / CELL) | 0);
        column <= Math.min(columns - 1, (x + reach) / CELL);
        column++
      ) {
        for (let other = cells[row * columns + column]; other; other = other.next)
          if (other.team !== one.team && Math.abs(other.x - x) < reach && Math.abs(other.y - y) < reach) other.hp--;
      }
    }
  }

  private isInWall(x: number, y: number): boolean {
    const { columns, rows } = this.scene;
    if (x < HALF || y < SOLDIER.size || x + HALF >= columns * TILE || y >= rows * TILE) return true;
    const left = ((x - HALF) / TILE) | 0;
    const right = ((x + HALF) / TILE) | 0;
    const top = (((y - SOLDIER.size) / TILE) | 0) * columns;
    const bottom = ((y / TILE) | 0) * columns;
    const { walls } = this;
    return (walls[top + left] | walls[top + right] | walls[bottom + left] | walls[bottom + right]) !== 0;
  }
}
