import type { AlertEffect, Effect, ShotEffect, StrikeEffect } from "./effects.js";
import { type Grid, handleOf } from "./grid.js";
import { hurt, isAlive } from "./health.js";
import type { Herd } from "./herd.js";
import type { Box } from "./map.js";
import type { Space } from "./movement.js";
import type { Players } from "./players.js";
import type { GameData } from "./rules.js";
import { travel } from "./travel.js";

/** Lands strikes, shots and alerts. */
export class Combat {
  private readonly tickRate: number;
  private readonly widest: number;
  private readonly tallest: number;

  constructor(
    private readonly space: Space,
    private readonly grid: Grid,
    private readonly players: Players,
    { tickRate, kinds }: GameData,
  ) {
    this.tickRate = tickRate;
    this.widest = Math.max(...kinds.map(({ width }) => width));
    this.tallest = Math.max(...kinds.map(({ height }) => height));
  }

  /** Returns whether the effect goes on in the next tick. */
  land(effect: Effect, tick: number): boolean {
    if (effect.type === "shot") return this.fly(effect, tick);
    if (effect.type === "strike") this.strike(effect);
    else this.alert(effect);
    return false;
  }

  private strike(strike: StrikeEffect): void {
    this.forEachVictim(strike.byPlayer, strike, (herd, id) => hurt(herd, id, strike.damage, strike.trigger));
  }

  private alert({ doer, x, y, radius, trigger }: AlertEffect): void {
    this.grid.search(x - radius, y - radius, x + radius, y + radius, (herd, id, npcX, npcY) => {
      const near = (npcX - x) * (npcX - x) + (npcY - y) * (npcY - y) <= radius * radius;
      if (!near || herd.body(id).ref === doer || !herd.fire(id, trigger)) return;
      const body = herd.body(id);
      body.callDx = x - body.homeX;
      body.callDy = y - body.homeY;
    });
  }

  private fly(shot: ShotEffect, tick: number): boolean {
    const { x, y } = shot;
    const direction = shot.vx < 0 ? -1 : 1;
    const dx = travel(shot.vx, tick - 1, tick, this.tickRate);
    shot.x = this.space.trace(x, y, dx, 0).x;
    shot.ticksLeft--;

    let first: { herd: Herd; id: number; order: number } | undefined;
    const swept = { left: Math.min(x, shot.x), right: Math.max(x, shot.x), top: y, bottom: y + 1 };
    this.forEachVictim(shot.byPlayer, swept, (herd, id, victimX) => {
      // Ties go by handle, since the grid's order depends on who has slept.
      const order = (victimX - x) * direction * 2 ** 32 + handleOf(herd, id);
      if (!first || order < first.order) first = { herd, id, order };
    });
    if (first) hurt(first.herd, first.id, shot.damage, shot.trigger);
    return !first && shot.x === x + dx && shot.ticksLeft > 0;
  }

  /** Players hit only NPCs, and NPCs only players. */
  private forEachVictim(byPlayer: boolean, box: Box, visit: (herd: Herd, id: number, x: number) => void): void {
    const test = (herd: Herd, id: number, x: number, y: number) => {
      const { halfWidth, height } = herd.movement;
      const touches = x + halfWidth > box.left && x - halfWidth < box.right && y > box.top && y - height < box.bottom;
      if (touches && herd.hp && isAlive(herd, id)) visit(herd, id, x);
    };
    if (byPlayer) {
      const { widest, tallest } = this;
      this.grid.search(box.left - widest, box.top, box.right + widest, box.bottom + tallest, test);
    } else {
      for (const { herd } of this.players.values()) test(herd, 0, herd.body(0).x, herd.body(0).y);
    }
  }
}
