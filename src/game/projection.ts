import { StateView } from "@colyseus/schema";
import { Checkpoint, type Entity, type GameState, Shot as ShotSchema } from "../protocol/index.js";
import { Interest, StateMirror } from "../sync/index.js";
import type { Shot } from "../world/combat.js";
import { handleOf } from "../world/grid.js";
import type { Herd } from "../world/herd.js";
import type { Player } from "../world/player.js";
import type { GameData } from "../world/rules.js";
import { npcName, type World } from "../world/world.js";
import { Shown } from "./synced-entity.js";

/** What is in view stays until it is this much further out, so that pacing at the edge does not resend it. */
const MARGIN = 96;
/** Who is in a view is decided this often, or as soon as its player has moved far, as on respawning. */
const VIEW_SECONDS = 0.4;
const FAR_MOVE = 128;
/** A checkpoint goes out after whatever a client cannot have predicted, and this often in any case. */
const CHECKPOINT_SECONDS = 1;

interface Seat {
  name: string;
  player: Player;
  /** Negative, apart from the handles of NPCs. */
  key: number;
  view: StateView;
  isOpen: boolean;
  /** Where the view was last filled from. */
  x: number;
  y: number;
  checkpoint?: Checkpoint;
  /** The same words, which are much quicker to compare than the schema array. */
  saved?: Int32Array;
  surprises?: number;
}

/** Shows each player its part of the world as schema. It only reads the world, so being seen changes nothing. */
export class Projection {
  private readonly mirror: StateMirror;
  private readonly entities: Interest<number, Entity>;
  private readonly shots: Interest<Shot, ShotSchema>;
  private readonly seats = new Map<string, Seat>();
  private readonly seatsByKey = new Map<number, Seat>();
  private readonly shown = new Map<number, Shown>();
  private lastKey = 0;
  private readonly touched: Shown[] = [];
  private patches = 0;
  /** The NPCs as of the last patch; forgotten when a player comes or goes. Any change refreshes every view. */
  private shownCount: number | undefined;

  constructor(
    private readonly world: World,
    private readonly state: GameState,
    private readonly data: GameData,
    private readonly maxInView: number,
  ) {
    this.mirror = new StateMirror(state.kinds, () => world.tick);
    this.refresh();
    for (const herd of world.herds) herd.onTouch = (id) => this.touch(handleOf(herd, id));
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
    for (const key of this.shown.keys()) this.touch(key);
  }

  join(name: string): void {
    const seat = {
      name,
      player: this.world.players.get(name)!,
      key: --this.lastKey,
      view: new StateView(),
      isOpen: false,
      x: 0,
      y: 0,
    };
    this.seats.set(name, seat);
    this.seatsByKey.set(seat.key, seat);
  }

  leave(name: string): void {
    this.closeView(name);
    const seat = this.seats.get(name)!;
    this.entities.forget(seat.view);
    this.shots.forget(seat.view);
    seat.view.dispose();
    this.seats.delete(name);
    this.shownCount = undefined;
    this.seatsByKey.delete(seat.key);
  }

  /** Starts filling the player's view, from the next patch on. */
  openView(name: string): StateView {
    const seat = this.seats.get(name)!;
    if (!seat.isOpen) this.shownCount = undefined;
    seat.isOpen = true;
    return seat.view;
  }

  /** The view is emptied and not replaced: only then does the state sent on a reconnect clear what is stale. */
  closeView(name: string): void {
    const seat = this.seats.get(name)!;
    this.entities.show(seat.view, []);
    this.shots.show(seat.view, []);
    seat.view.changes.clear();
    if (seat.checkpoint) this.state.checkpoints.delete(name);
    seat.checkpoint = undefined;
    seat.isOpen = false;
  }

  /** Before a patch. `predicts` says whose client wants the whole state of its own player. */
  update(predicts: (name: string) => boolean): void {
    this.state.tick = this.world.tick;
    const patchRate = this.data.tickRate / this.data.patchEvery;
    const viewPeriod = Math.ceil(VIEW_SECONDS * patchRate);
    const checkpointPeriod = Math.ceil(CHECKPOINT_SECONDS * patchRate);
    const { npcCount } = this.world;
    const cameOrWent = npcCount !== this.shownCount;
    this.shownCount = npcCount;
    const hasShots = this.world.combat.shots.length + this.state.shots.size > 0;
    this.patches++;
    for (const seat of this.seats.values()) {
      // A player is on a clock of its own, so its motion must be checked even if it has had no frame.
      this.touch(seat.key);
      if (!seat.isOpen) continue;
      const turn = this.patches - seat.key;
      const { x, y } = seat.player.body(0);
      if (turn % viewPeriod === 0 || cameOrWent || Math.abs(x - seat.x) + Math.abs(y - seat.y) > FAR_MOVE) {
        Object.assign(seat, { x, y });
        this.entities.show(seat.view, this.entitiesAround(seat));
      }
      if (hasShots) this.shots.show(seat.view, this.shotsAround(seat));
      const isStale = seat.player.surprises !== seat.surprises || turn % checkpointPeriod === 0;
      if ((isStale || !seat.checkpoint) && predicts(seat.name)) this.writeCheckpoint(seat);
    }
    for (const shown of this.touched) shown.write(this.world.tick);
    this.touched.length = 0;
    this.mirror.flush();
  }

  afterPatch(): void {
    this.entities.sweep();
    this.shots.sweep();
  }

  private touch(key: number): void {
    const shown = this.shown.get(key);
    if (!shown || shown.isTouched) return;
    shown.isTouched = true;
    this.touched.push(shown);
  }

  private entitiesAround({ player, view, x, y }: Seat): number[] {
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

  private create(key: number): Entity {
    const [herd, id] = [this.herdOf(key), this.idOf(key)];
    const shown = new Shown(this.seatsByKey.get(key)?.name ?? npcName(herd, id), herd, id);
    this.shown.set(key, shown);
    this.mirror.track(herd.population, id, shown.entity, herd.kind.name);
    shown.write(this.world.tick);
    this.state.entities.set(shown.name, shown.entity);
    return shown.entity;
  }

  private dispose(key: number): void {
    const { name, herd, id } = this.shown.get(key)!;
    this.shown.delete(key);
    this.mirror.untrack(herd.population, id);
    this.state.entities.delete(name);
  }

  private writeCheckpoint(seat: Seat): void {
    const saved = seat.player.save();
    if (seat.checkpoint && seat.saved?.length === saved.length) {
      const { words } = seat.checkpoint;
      for (let i = 0; i < saved.length; i++) if (saved[i] !== seat.saved[i]) words[i] = saved[i];
    } else {
      seat.checkpoint = new Checkpoint();
      seat.checkpoint.words.push(...saved);
      this.state.checkpoints.set(seat.name, seat.checkpoint);
      seat.view.add(seat.checkpoint);
    }
    seat.saved = saved;
    seat.surprises = seat.player.surprises;
  }
}
