// Who meets whom in the hand-written arena: targets, strikes and shots, through a grid of columns.
import { type MapSchema, schema, type SchemaType, t } from "@colyseus/schema";
import { type Fighter, HALF_WIDTH, HEIGHT } from "./fighter.js";
import { COPIES, isWall, MAP_WIDTH, POSTS, WORLD_WIDTH, xType } from "./map.js";
import { createNpc, type Npc, RANGE, type Surroundings } from "./npc.js";
import { Player, type Weapons } from "./player.js";
import { NPC_COUNT, TICK_RATE } from "./settings.js";

/** It flies straight, so it is sent once. `firedAt` is the room's time in milliseconds, which each patch has too. */
export const Shot = schema({ x: xType(), y: t.int16(), facing: t.int8(), firedAt: t.uint32() }, "BaselineShot");
export type Shot = SchemaType<typeof Shot>;

const CELL = 200;
const [SHOT_DAMAGE, SHOT_SPEED, SHOT_RANGE] = [10, 600, 480];

interface Flight {
  key: string;
  synced: Shot;
  x: number;
  y: number;
  facing: number;
  range: number;
}

function isInReach(from: Fighter, to: Fighter, reach: number, isAround: boolean): boolean {
  const ahead = (to.x - from.x) * from.facing;
  const isNear = ahead <= reach + HALF_WIDTH && ahead >= (isAround ? -reach : 0) - HALF_WIDTH;
  return isNear && to.hp > 0 && Math.abs(to.y - from.y) <= (isAround ? reach : HEIGHT);
}

export class Arena {
  readonly npcs: Npc[] = [];
  readonly players = new Set<Player>();
  readonly flights = new Set<Flight>();
  private readonly cells: Set<Npc>[];
  private readonly hunters: Npc[] = [];
  private shotsFired = 0;

  private readonly weapons: Weapons = {
    strike: (player, damage, reach, isAround) =>
      this.near(player.x, reach + HALF_WIDTH, (npc) => {
        if (isInReach(player, npc, reach, isAround)) npc.hurt(damage);
      }),
    shoot: (player) => {
      const shot = { x: Math.round(player.x), y: Math.round(player.y - HEIGHT / 2), facing: player.facing };
      const synced = new Shot({ ...shot, firedAt: Math.round(this.clock.elapsedTime) });
      const flight = { key: (this.shotsFired++).toString(36), synced, ...shot, range: SHOT_RANGE };
      this.flights.add(flight);
      this.shots.set(flight.key, flight.synced);
    },
  };

  private readonly surroundings: Surroundings = {
    strike: (npc, damage, reach, bleeds) => {
      for (const player of this.players) {
        if (!isInReach(npc, player, reach, false)) continue;
        player.hurt(damage);
        if (bleeds) player.bleed();
      }
    },
    alert: ({ x, y }, radius) =>
      this.near(x, radius, (npc) => {
        if (Math.hypot(npc.x - x, npc.y - y) <= radius) npc.onAlarm(x);
      }),
  };

  constructor(
    private readonly shots: MapSchema<Shot>,
    private readonly clock: { elapsedTime: number },
  ) {
    this.cells = Array.from({ length: WORLD_WIDTH / CELL }, () => new Set());
    for (let n = 0; n < NPC_COUNT; n++) {
      const origin = Math.floor((n * COPIES) / NPC_COUNT) * MAP_WIDTH;
      const npc = createNpc(POSTS[n % POSTS.length], origin, this.surroundings);
      this.npcs.push(npc);
      this.updateCell(npc);
    }
  }

  addPlayer(copy: number): Player {
    const player = new Player(copy * MAP_WIDTH, this.weapons);
    this.players.add(player);
    return player;
  }

  findTargets(): void {
    while (this.hunters.length > 0) this.hunters.pop()!.forget();
    for (const player of this.players) {
      if (player.hp <= 0) continue;
      this.near(player.x, RANGE, (npc) => {
        if (npc.notice(player)) this.hunters.push(npc);
      });
    }
  }

  stepNpcs(): void {
    for (const npc of this.npcs) {
      const { x } = npc;
      npc.step();
      if (npc.x !== x) this.updateCell(npc);
    }
  }

  stepShots(): void {
    const step = SHOT_SPEED / TICK_RATE;
    for (const flight of this.flights) {
      const { y, facing } = flight;
      let victim = undefined as Npc | undefined;
      this.near(flight.x + (facing * step) / 2, step / 2 + HALF_WIDTH, (npc) => {
        const isInTheWay = npc.hp > 0 && y <= npc.y && y >= npc.y - HEIGHT;
        if (isInTheWay && (!victim || (npc.x - victim.x) * facing < 0)) victim = npc;
      });
      victim?.hurt(SHOT_DAMAGE);
      flight.x += facing * step;
      flight.range -= step;
      if (victim || flight.range <= 0 || isWall(flight.x, y)) {
        this.flights.delete(flight);
        this.shots.delete(flight.key);
      }
    }
  }

  near(x: number, radius: number, visit: (npc: Npc) => void): void {
    const last = this.cellAt(x + radius);
    for (let cell = this.cellAt(x - radius); cell <= last; cell++) {
      for (const npc of this.cells[cell]) if (Math.abs(npc.x - x) <= radius) visit(npc);
    }
  }

  private cellAt(x: number): number {
    return Math.max(0, Math.min(this.cells.length - 1, Math.floor(x / CELL)));
  }

  private updateCell(npc: Npc): void {
    const cell = this.cellAt(npc.x);
    if (cell === npc.cell) return;
    if (npc.cell >= 0) this.cells[npc.cell].delete(npc);
    npc.cell = cell;
    this.cells[cell].add(npc);
  }
}
