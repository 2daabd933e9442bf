import { StateView } from "@colyseus/schema";
import { Checkpoint, Entity, type GameState, Shot as ShotSchema } from "../protocol/index.js";
import { Interest, StateMirror } from "../sync/index.js";
import type { Shot } from "../world/combat.js";
import { handleOf } from "../world/grid.js";
import type { Herd } from "../world/herd.js";
import type { Player } from "../world/player.js";
import type { GameData } from "../world/rules.js";
import { travel } from "../world/travel.js";
import { npcName, type World } from "../world/world.js";

/** What is in view stays until it is this much further out, so that pacing at the edge does not resend it. */
const MARGIN = 96;

interface Seat {
  name: string;
  player: Player;
  /** Negative, apart from the handles of NPCs. */
  key: number;
  view?: StateView;
  checkpoint?: Checkpoint;
  /** The same words, which are much quicker to compare than the schema array. */
  saved?: Int32Array;
}

/** Shows each player its part of the world as schema. It only reads the world, so being seen changes nothing. */
export class Projection {
  private readonly mirror: StateMirror;
  private readonly entities: Interest<number, Entity>;
  private readonly shots: Interest<Shot, ShotSchema>;
  private readonly seats = new Map<string, Seat>();
  private readonly seatsByKey = new Map<number, Seat>();
  private lastKey = 0;
  private lastPatch = 0;

  constructor(
    private readonly world: World,
    private readonly state: GameState,
    private readonly data: GameData,
    private readonly maxInView: number,
  ) {
    this.mirror = new StateMirror(state.kinds, () => world.tick);
    this.refresh();
    this.entities = new Interest({ create: (key) => this.create(key), dispose: (key) => this.dispose(key) });
    this.shots = new Interest({
      create: ({ serial, x, y, vx }) => {
        const shot = new ShotSchema({ x, y, vx, movedAt: world.tick });
        state.shots.set(serial.toString(36), shot);
        return shot;
      },
      dispose: ({ serial }) => state.shots.delete(serial.toString(36)),
    });
  }

  /** Call when machines have been redefined. */
  refresh(): void {
    for (const { population, kind } of [this.world.playerTemplate, ...this.world.herds])
      this.mirror.declare(population.machine, kind.name);
    this.mirror.refresh();
    this.lastPatch = 0;
  }

  join(name: string): void {
    const seat = { name, player: this.world.players.get(name)!, key: --this.lastKey };
    this.seats.set(name, seat);
    this.seatsByKey.set(seat.key, seat);
  }

  leave(name: string): void {
    this.closeView(name);
    const seat = this.seats.get(name)!;
    this.seats.delete(name);
    // One that is still in the state keeps its key until it has been taken out.
    if (!this.state.entities.has(name)) this.seatsByKey.delete(seat.key);
  }

  openView(name: string): StateView {
    return (this.seats.get(name)!.view ??= new StateView());
  }

  closeView(name: string): void {
    const seat = this.seats.get(name)!;
    if (!seat.view) return;
    this.entities.forget(seat.view);
    this.shots.forget(seat.view);
    seat.view.dispose();
    if (seat.checkpoint) this.state.checkpoints.delete(name);
    seat.view = seat.checkpoint = undefined;
  }

  /** Before a patch. `predicts` says whose client wants the whole state of its own player. */
  update(predicts: (name: string) => boolean): void {
    this.state.tick = this.world.tick;
    for (const seat of this.seats.values()) {
      if (!seat.view) continue;
      this.entities.show(seat.view, this.entitiesAround(seat, seat.view));
      this.shots.show(seat.view, this.shotsAround(seat));
      if (predicts(seat.name)) this.writeCheckpoint(seat, seat.view);
    }
    this.entities.forEach((entity, key) => {
      const herd = this.herdOf(key);
      const id = this.idOf(key);
      const untouched = key >= 0 && herd.body(id).at < this.lastPatch && herd.population.store.wake[id] !== 0;
      if (!untouched) this.write(entity, herd, id);
    });
    this.mirror.flush();
    this.lastPatch = this.world.tick;
  }

  afterPatch(): void {
    this.entities.sweep();
    this.shots.sweep();
  }

  private entitiesAround({ player }: Seat, view: StateView): number[] {
    const { x, y } = player.body(0);
    const [halfWidth, halfHeight] = [this.data.view.width / 2, this.data.view.height / 2];
    const keys: number[] = [];
    const consider = (key: number, otherX: number, otherY: number) => {
      const beyond = Math.max(Math.abs(otherX - x) - halfWidth, Math.abs(otherY - y) - halfHeight);
      if (beyond <= 0 || (beyond <= MARGIN && this.entities.sees(view, key))) keys.push(key);
    };
    for (const other of this.seats.values()) consider(other.key, other.player.body(0).x, other.player.body(0).y);
    const [reachX, reachY] = [halfWidth + MARGIN, halfHeight + MARGIN];
    this.world.grid.search(x - reachX, y - reachY, x + reachX, y + reachY, (herd, id, npcX, npcY) =>
      consider(handleOf(herd, id), npcX, npcY),
    );
    if (keys.length <= this.maxInView) return keys;

    const distance = (key: number) => {
      const [herd, id] = [this.herdOf(key), this.idOf(key)];
      if (herd === player) return -Infinity;
      return Math.abs(herd.xOf(id) - x) + Math.abs(herd.body(id).y - y) - (this.entities.sees(view, key) ? MARGIN : 0);
    };
    const nearest = keys.map((key) => [key, distance(key)]).sort((a, b) => a[1] - b[1]);
    return nearest.slice(0, this.maxInView).map(([key]) => key);
  }

  private shotsAround({ player }: Seat): Shot[] {
    const { x, y } = player.body(0);
    const { width, height } = this.data.view;
    const near = this.world.combat.shots.filter(
      (shot) => Math.abs(shot.x - x) <= width / 2 && Math.abs(shot.y - y) <= height / 2,
    );
    return near.length > this.maxInView ? near.slice(0, this.maxInView) : near;
  }

  private herdOf(key: number): Herd {
    return key < 0 ? this.seatsByKey.get(key)!.player : this.world.grid.herdOf(key);
  }

  private idOf(key: number): number {
    return key < 0 ? 0 : this.world.grid.idOf(key);
  }

  private nameOf(key: number): string {
    return key < 0 ? this.seatsByKey.get(key)!.name : npcName(this.herdOf(key), this.idOf(key));
  }

  private create(key: number): Entity {
    const [herd, id] = [this.herdOf(key), this.idOf(key)];
    const entity = new Entity();
    this.mirror.track(herd.population, id, entity, herd.kind.name);
    this.write(entity, herd, id);
    this.state.entities.set(this.nameOf(key), entity);
    return entity;
  }

  private dispose(key: number): void {
    const name = this.nameOf(key);
    this.mirror.untrack(this.herdOf(key).population, this.idOf(key));
    this.state.entities.delete(name);
    if (key < 0 && this.seats.get(name)?.key !== key) this.seatsByKey.delete(key);
  }

  /** Motion is only sent again when a client that extrapolates it would go wrong. */
  private write(entity: Entity, herd: Herd, id: number): void {
    const { tick } = this.world;
    const x = herd.xOf(id);
    const { y, vx, facing } = herd.body(id);
    if (vx !== entity.vx || x !== entity.x + travel(vx, entity.movedAt ?? 0, tick, herd.tickRate)) {
      entity.x = x;
      entity.vx = vx;
      if (vx !== 0 || entity.movedAt === undefined) entity.movedAt = tick;
    }
    entity.y = y;
    entity.facing = facing;
    entity.hp = herd.hpOf(id) ?? 0;
    entity.maxHp = herd.fullHp(id);
    const faulted = herd.population.faulted(id);
    if (faulted || entity.faulted) entity.faulted = faulted;
  }

  private writeCheckpoint(seat: Seat, view: StateView): void {
    const saved = seat.player.save();
    if (seat.checkpoint?.words.length === saved.length) {
      const { words } = seat.checkpoint;
      for (let i = 0; i < saved.length; i++) if (saved[i] !== seat.saved![i]) words[i] = saved[i];
    } else {
      seat.checkpoint = new Checkpoint();
      seat.checkpoint.words.push(...saved);
      this.state.checkpoints.set(seat.name, seat.checkpoint);
      view.add(seat.checkpoint);
    }
    seat.saved = saved;
  }
}
