import type { WorldContext } from "../context.js";
import { Entity } from "./entity.js";
import type { Herd } from "./pool.js";
import type { Box } from "../terrain/map.js";
import type { Point } from "../movement/movement.js";
import type { Npcs } from "./npcs.js";
import type { Players } from "./players.js";
import type { GameData } from "../rules.js";
import { hasEnemy } from "../match/teams.js";

export type Members = [herd: Herd, ids: number[]][];

type Visit = (herd: Herd, id: number, x: number, y: number) => void;

/** Finds players and NPCs alike: by group, which is a kind, a team or `players`, and by where they are. */
export class Groups {
  /** How far a body, or the wall that it makes, can reach from its feet. */
  private readonly reachX: number;
  private readonly reachY: number;
  /** As of `prepareForBlows`. */
  private readonly playersByTeam: Int32Array;
  /** Where the players are. It is made when a blow first needs it, since none moves while effects land. */
  private lineUp: { x: number; y: number; herd: Herd }[] | undefined;

  constructor(
    private readonly context: WorldContext,
    private readonly npcs: Npcs,
    private readonly players: Players,
    private readonly data: GameData,
  ) {
    this.reachX = Math.max(...data.kinds.map(({ width }) => width));
    this.reachY = Math.max(...data.kinds.map(({ height }) => height));
    this.playersByTeam = new Int32Array(context.teams.length);
  }

  get largestSide(): number {
    return Math.max(this.reachX, this.reachY);
  }

  /** Call before effects land, since players may have joined, moved or changed teams. */
  prepareForBlows(): void {
    this.playersByTeam.fill(0);
    for (const { herd } of this.players.values()) this.playersByTeam[herd.teams.of(0)]++;
    this.lineUp = undefined;
  }

  /** It takes as long with a million NPCs as with ten. */
  count(group: string, state?: string): number {
    const team = this.context.teams.indexOf(group);
    let count = 0;
    for (const herd of this.herds()) {
      if (team < 0 && !isOf(herd, group)) continue;
      const counts = state === undefined ? herd.teams.counts : herd.teams.countsIn(state);
      if (!counts) continue;
      if (team >= 0) count += counts[team];
      else for (const members of counts) count += members;
    }
    return count;
  }

  members(group: string): Members {
    const team = this.context.teams.indexOf(group);
    const members: Members = [];
    for (const herd of this.herds()) {
      if (team < 0 ? !isOf(herd, group) : herd.teams.counts[team] === 0) continue;
      const ids = team < 0 || team === herd.teams.usual ? herd.ids() : herd.teams.strays;
      members.push([herd, [...ids].filter((id) => team < 0 || herd.teams.of(id) === team)]);
    }
    return members;
  }

  near({ x, y }: Point, radius: number, group: string | undefined): Entity[] {
    const found: [squared: number, entity: Entity][] = [];
    const consider = (entity: Entity) => {
      const squared = (entity.x - x) * (entity.x - x) + (entity.y - y) * (entity.y - y);
      const belongs = group === undefined || entity.team === group || isOf(entity.herd, group);
      if (belongs && squared <= radius * radius) found.push([squared, entity]);
    };
    for (const { entity } of this.players.values()) consider(entity);
    if (group !== "players")
      this.npcs.grid.search(x - radius, y - radius, x + radius, y + radius, (herd, id) =>
        consider(new Entity(herd, id)),
      );
    return found.sort(([a, one], [b, other]) => a - b || one.ref - other.ref).map(([, entity]) => entity);
  }

  /** Visits the NPCs whose boxes overlap this one. The wall that a solid one makes counts as its box. */
  forEachNpcTouching(box: Box, visit: Visit): void {
    const { blocks } = this.context.space;
    const padX = this.reachX + (blocks.isEmpty ? 0 : this.data.map.tileWidth);
    const padY = blocks.isEmpty ? 0 : this.data.map.tileHeight;
    const { left, right, top, bottom } = box;
    this.npcs.grid.search(left - padX, top - padY, right + padX, bottom + this.reachY + padY, (herd, id, x, y) => {
      if (this.touches(box, herd, id, x, y)) visit(herd, id, x, y);
    });
  }

  /** The same for players too. It skips the players or the NPCs if none of them is an enemy, but may visit friends. */
  forEachEnemyTouching(team: number, box: Box, visit: Visit): void {
    if (this.npcs.herds.some(({ teams }) => hasEnemy(team, teams.counts))) this.forEachNpcTouching(box, visit);
    if (!hasEnemy(team, this.playersByTeam)) return;
    this.lineUp ??= this.lineUpPlayers();
    // A solid player's wall stays behind until its own effect has landed, so it could be anywhere.
    const pad = this.context.space.blocks.isEmpty ? this.reachX : Infinity;
    for (const { herd, x, y } of this.lineUp) {
      if (x >= box.left - pad && x <= box.right + pad && this.touches(box, herd, 0, x, y)) visit(herd, 0, x, y);
    }
  }

  private lineUpPlayers() {
    const players = [];
    for (const { herd } of this.players.values()) players.push({ x: herd.body(0).x, y: herd.body(0).y, herd });
    return players;
  }

  private touches(box: Box, herd: Herd, id: number, x: number, y: number): boolean {
    const { blocks } = this.context.space;
    const wall = blocks.isEmpty ? undefined : blocks.get(herd.body(id).ref);
    // Nothing gets into a wall, so being against it counts.
    if (wall)
      return wall.right >= box.left && wall.left <= box.right && wall.bottom >= box.top && wall.top <= box.bottom;
    const { halfWidth, height } = herd.movement;
    return x + halfWidth > box.left && x - halfWidth < box.right && y > box.top && y - height < box.bottom;
  }

  private herds(): Herd[] {
    return [...Array.from(this.players.values(), ({ herd }) => herd), ...this.npcs.herds];
  }
}

function isOf(herd: Herd, group: string): boolean {
  return herd.kind.name === group || (group === "players" && herd.isPlayer);
}
