import { NONE } from "./body.js";
import { type Grid, handleOf } from "./grid.js";
import type { Herd } from "./herd.js";
import type { Player } from "./player.js";
import type { GameData } from "./rules.js";

/** Gives each NPC the nearest living player in its range and zone. The search starts from the players, who are few. */
export class Targets {
  private hunters: number[] = [];
  private x = 0;
  private y = 0;

  /** The furthest that any NPC senses, across and up or down. */
  private readonly range: number;
  private readonly rise: number;

  constructor(
    private readonly grid: Grid,
    { kinds: [, ...kinds], spawns }: GameData,
  ) {
    this.range = Math.max(0, ...kinds.map(({ range }) => range));
    this.rise = Math.max(
      0,
      ...kinds.map(({ height }) => 2 * height),
      ...spawns.map(({ zone }) => (zone ? zone.bottom - zone.top : 0)),
    );
  }

  update(players: Iterable<Player>): void {
    const { grid } = this;
    const before = this.hunters;
    this.hunters = [];
    for (const handle of before) grid.bodyOf(handle).targetX = NONE;
    const { range, rise } = this;
    for (const player of players) {
      if (!player.isAlive(0)) continue;
      const { x, y } = player.body(0);
      this.x = x;
      this.y = y;
      grid.search(x - range, y - rise, x + range, y + rise, this.offer);
    }
    for (const handle of this.hunters) grid.herdOf(handle).retarget(grid.idOf(handle));
    for (const handle of before)
      if (grid.bodyOf(handle).targetX === NONE) grid.herdOf(handle).retarget(grid.idOf(handle));
  }

  private readonly offer = (herd: Herd, id: number, npcX: number, npcY: number): void => {
    if (!hunts(herd) || !herd.isAlive(id)) return;
    const { x, y } = this;
    const { zone } = herd.spawnOf(id);
    if (zone) {
      const origin = herd.originOf(id);
      if (Math.abs(y - npcY) > zone.bottom - zone.top) return;
      if (y < zone.top || y > zone.bottom || x < origin + zone.left || x > origin + zone.right) return;
    } else if (Math.abs(y - npcY) > 2 * herd.kind.height) return;
    const distance = Math.round(Math.sqrt((x - npcX) * (x - npcX) + (y - npcY) * (y - npcY)));
    if (distance > herd.kind.range) return;

    const body = herd.body(id);
    if (body.targetX === NONE) this.hunters.push(handleOf(herd, id));
    else if (distance >= body.distance) return;
    body.targetX = x;
    body.distance = distance;
  };
}

function hunts({ senses }: Herd): boolean {
  return senses.hasTarget !== undefined || senses.distance !== undefined || senses.targetAhead !== undefined;
}
