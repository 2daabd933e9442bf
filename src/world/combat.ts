import { type Alert, type Deeds, type Shoot, type Strike, wholeSpeed } from "./actor.js";
import { type Grid, handleOf } from "./grid.js";
import type { Herd } from "./herd.js";
import { Player } from "./player.js";
import type { Box, GameData } from "./rules.js";
import type { Terrain } from "./side/terrain.js";
import { travel } from "./travel.js";

const LONGEST_FLIGHT_SECONDS = 10;

interface Blow {
  byPlayer: boolean;
  damage: number;
  effect: string | undefined;
}

export interface Shot extends Blow {
  serial: number;
  x: number;
  y: number;
  vx: number;
  ticksLeft: number;
}

/** Strikes, shots and calls. They are noted as machines run and land together, so no one gains by going first. */
export class Combat implements Deeds {
  shots: Shot[] = [];
  private strikes: (Blow & Box)[] = [];
  private alerts: (Alert & { x: number; y: number; caller: number })[] = [];
  private serial = 0;
  private readonly tickRate: number;
  private readonly widest: number;
  private readonly tallest: number;

  constructor(
    private readonly terrain: Terrain,
    private readonly grid: Grid,
    private readonly players: Map<string, Player>,
    { tickRate, kinds }: GameData,
  ) {
    this.tickRate = tickRate;
    this.widest = Math.max(...kinds.map(({ width }) => width));
    this.tallest = Math.max(...kinds.map(({ height }) => height));
  }

  strike(herd: Herd, id: number, { damage, reach, around, effect }: Strike): void {
    const { x, y, facing } = herd.body(id);
    const spread = around ? reach / 2 : 0;
    this.strikes.push({
      ...blow(herd, damage, effect),
      left: around || facing < 0 ? x - reach : x,
      right: around || facing > 0 ? x + reach : x,
      top: y - herd.kind.height - spread,
      bottom: y + spread,
    });
  }

  shoot(herd: Herd, id: number, { damage, speed, range, effect }: Shoot): void {
    const { x, y, facing } = herd.body(id);
    const ticksLeft = Math.ceil(Math.min(LONGEST_FLIGHT_SECONDS, Math.abs(range / speed)) * this.tickRate);
    const [vx, height] = [wholeSpeed(speed * facing), herd.kind.height];
    const { byPlayer } = blow(herd, damage, effect);
    this.shots.push({ byPlayer, damage, effect, serial: this.serial++, x, y: y - (height >> 1), vx, ticksLeft });
  }

  alert(herd: Herd, id: number, alert: Alert): void {
    const { x, y } = herd.body(id);
    this.alerts.push({ ...alert, x, y, caller: handleOf(herd, id) });
  }

  resolve(tick: number): void {
    for (const strike of this.strikes) {
      this.victims(strike.byPlayer, strike, (herd, id) => herd.hurt(id, strike.damage, strike.effect));
    }
    for (const { x, y, radius, trigger, caller } of this.alerts) {
      this.grid.search(x - radius, y - radius, x + radius, y + radius, (herd, id, npcX, npcY) => {
        const near = (npcX - x) * (npcX - x) + (npcY - y) * (npcY - y) <= radius * radius;
        if (near && handleOf(herd, id) !== caller && herd.fire(id, trigger)) herd.body(id).callX = x;
      });
    }
    if (this.strikes.length + this.alerts.length > 0) this.strikes.length = this.alerts.length = 0;
    if (this.shots.length > 0) this.shots = this.shots.filter((shot) => this.fly(shot, tick));
  }

  /** Returns whether the shot flies on. */
  private fly(shot: Shot, tick: number): boolean {
    const { x, y } = shot;
    const direction = shot.vx < 0 ? -1 : 1;
    const wanted = Math.abs(travel(shot.vx, tick - 1, tick, this.tickRate));
    const free = this.terrain.toWall(x, y, y + 1, direction, wanted);
    shot.x += direction * free;

    let first: { herd: Herd; id: number; order: number } | undefined;
    const swept = { left: Math.min(x, shot.x), right: Math.max(x, shot.x), top: y, bottom: y + 1 };
    this.victims(shot.byPlayer, swept, (herd, id, victimX) => {
      // Ties go by handle, since the grid's order depends on who happened to be refiled last.
      const order = (victimX - x) * direction * 2 ** 32 + handleOf(herd, id);
      if (!first || order < first.order) first = { herd, id, order };
    });
    first?.herd.hurt(first.id, shot.damage, shot.effect);
    return !first && free === wanted && --shot.ticksLeft > 0;
  }

  /** Players hit only NPCs, and NPCs only players. */
  private victims(byPlayer: boolean, box: Box, visit: (herd: Herd, id: number, x: number) => void): void {
    const test = (herd: Herd, id: number, x: number, y: number) => {
      const { half, height } = herd.physics;
      const touches = x + half > box.left && x - half < box.right && y > box.top && y - height < box.bottom;
      if (touches && herd.senses.hp && herd.isAlive(id)) visit(herd, id, x);
    };
    if (byPlayer) {
      const { widest, tallest } = this;
      this.grid.search(box.left - widest, box.top, box.right + widest, box.bottom + tallest, test);
    } else {
      for (const player of this.players.values()) test(player, 0, player.body(0).x, player.body(0).y);
    }
  }
}

function blow(herd: Herd, damage: number, effect: string | undefined): Blow {
  // Thrown here, it freezes the one that struck; left until the blow lands, it would end the room.
  if (!Number.isFinite(damage)) throw new RangeError(`damage is ${damage}`);
  return { byPlayer: herd instanceof Player, damage, effect };
}
