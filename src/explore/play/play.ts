import type { Rule } from "../../content/internal.js";
import { quote, type State } from "../../fsm/internal.js";
import { applyCommand, type Command, type Frames, type WorldObserver } from "../../game/internal.js";
import type { Frame } from "../../world/index.js";
import { hashWorld, npcName, type Pool, Simulation, type WorldJob } from "../../world/internal.js";
import type { Subject } from "../subject.js";
import { Conditions } from "./conditions.js";
import { restoreSnapshot, takeSnapshot } from "./snapshot.js";

const STILL: Frame = { moveX: 0, moveY: 0, buttons: 0 };
/** What a room applies for a player who has dropped. */
const CANCEL: Frame = { moveX: 0, moveY: 0, buttons: 1 };
/** Of one kind, the most that are looked at after a move. */
export const MAX_LOOKED_AT = 48;

/** Some commands, and then the same frames for some ticks. */
export interface Move {
  commands: Command[];
  /** A player that has none stands still. */
  frames: Record<string, Frame>;
  ticks: number;
  /** Whether the world is first saved, and from then on compared with one that is restored from that. */
  restores?: boolean;
}

/** A rule that was broken, or a goal that was reached. */
export interface Event {
  kind: "always" | "reach" | "neverStuck" | "fault" | "limit" | "wall" | "restore";
  /** The same each time that it happens. */
  name: string;
  message: string;
  tick: number;
}

export const keyOf = ({ kind, name }: Pick<Event, "kind" | "name">) => `${kind} ${name}`;

export interface PlayOptions {
  snapshot?: Uint8Array;
  /** In a search for a way on, the index of its `neverStuck` rule. That is then the only goal. */
  escape?: number;
}

/** One world that is played move by move, with all that happens in it noted. */
export class Play {
  readonly world: Simulation;
  readonly conditions: Conditions;
  readonly goals: Rule[];
  /** The first of each. */
  readonly events = new Map<string, Event>();
  /** The numbers of the states and transitions that it has reached. */
  readonly reached = new Set<number>();
  /** The numbers of the transitions that it has taken since this was last cleared. */
  readonly taken = new Set<number>();
  observer: WorldObserver | undefined;
  steps = 0;
  /** The time spent in the world's own `step`. */
  stepMs = 0;
  private jobs: WorldJob[] = [];
  private twin: Play | undefined;
  private hasThrown = false;

  constructor(
    readonly subject: Subject,
    private readonly options: PlayOptions = {},
  ) {
    const { rules, plan, seed } = subject;
    const early: Parameters<Play["note"]>[] = [];
    const note = (...event: Parameters<Play["note"]>) => (this.world ? this.note(...event) : early.push(event));
    const listeners = {
      seed,
      onFault: (entity: string, { machine, state, message }: { machine: string; state: string; message: string }) =>
        note("fault", `${machine} in ${state}`, `${entity} froze. ${message}`),
      onWarning: (message: string) => note("limit", message.replace(/\d+/g, "N"), message),
      takeJob: (job: WorldJob) => this.jobs.push(job),
    };
    const { snapshot, escape } = options;
    this.world = snapshot ? restoreSnapshot(rules, snapshot, listeners) : new Simulation(rules, listeners);
    for (const event of early) this.note(...event);
    this.conditions = new Conditions(plan, this.world);
    this.goals = escape === undefined ? plan.reach : [plan.neverStuck[escape]];
    for (const pool of this.pools(this.world.npcs.pools)) this.listen(pool);
  }

  /** Whether a server would have closed the room. */
  get isOver(): boolean {
    const { resolver, matchMachine } = this.world;
    return this.hasThrown || resolver.isClosed || matchMachine?.pool.driver.isLive(0) === false;
  }

  /** The tasks that wait for their results. */
  get tasks(): WorldJob[] {
    return (this.jobs = this.jobs.filter(({ signal }) => !signal.aborted));
  }

  /** The match, the players, and these pools of NPCs. */
  pools(npcs: readonly Pool[] = this.world.npcs.active.pools): Pool[] {
    const { matchMachine, players } = this.world;
    return [...(matchMachine ? [matchMachine.pool] : []), ...Array.from(players.values(), ({ pool }) => pool), ...npcs];
  }

  /**
   * Gives the move as it was played. Commands that no client could give just now are left out, so any part of a list of
   * moves can be played.
   */
  apply(move: Move): Move {
    const played: Move = { ...move, commands: [] };
    if (this.isOver) return played;
    try {
      if (move.restores) this.twin = new Play(this.subject, { ...this.options, snapshot: takeSnapshot(this.world) });
      for (const command of move.commands) {
        if (!this.allows(command)) continue;
        played.commands.push(command);
        this.command(command);
      }
      const frames = this.framesOf(move);
      for (let i = 0; i < move.ticks && !this.isOver; i++) this.step(frames);
      this.checkWalls();
      this.checkTwin(move);
    } catch (error) {
      this.hasThrown = true;
      const message = error instanceof Error ? error.message : String(error);
      this.note("fault", "the room", `The room threw: ${message}`);
    }
    return played;
  }

  private allows(command: Command): boolean {
    const { players, resolver, travels } = this.world;
    const { least, most } = this.subject.plan.players;
    switch (command.op) {
      case "join": {
        // Those who have left are replaced only if the game cannot go on without them.
        const hasSeat = players.seats < most || players.size < least || this.options.escape !== undefined;
        return hasSeat && players.size < most && !resolver.isLocked && !this.world.find(command.player);
      }
      case "leave":
        return command.to ? travels.has(command.player) : players.size > least && !!players.get(command.player);
      case "stay":
        return travels.has(command.player);
      case "connection":
        return players.get(command.player)?.pool.isConnected === !command.isConnected;
      case "fire": {
        const sender = players.get(command.entity)?.pool;
        const receivers = [sender, this.world.matchMachine?.pool];
        const has = (pool?: Pool) => pool?.population.machine.model.triggers.has(command.trigger);
        return sender?.isConnected === true && receivers.some(has);
      }
      case "task":
        return this.tasks.some(({ ref, state }) => ref === command.ref && state === command.state);
      default:
        return false;
    }
  }

  private command(command: Command): void {
    const { world } = this;
    const seats = world.players.seats;
    try {
      applyCommand(world, command);
    } catch (error) {
      // A server refuses a player that it cannot seat, and goes on.
      if (command.op === "join" && world.players.seats === seats && seats > 0) return;
      throw error;
    }
    if (command.op === "join") this.listen(world.players.get(command.player)!.pool);
    if (command.op === "task")
      this.jobs = this.jobs.filter(({ ref, state }) => ref !== command.ref || state !== command.state);
    this.observer?.command(command);
  }

  private framesOf({ frames }: Move): Frames {
    const { players, rules } = this.world;
    if (rules.data.world === "none") return [];
    return Array.from(players.values(), ({ entity: { name }, pool }) => {
      return [name, pool.isConnected ? (frames[name] ?? STILL) : CANCEL];
    });
  }

  private step(frames: Frames): void {
    const { conditions } = this;
    const start = performance.now();
    try {
      this.world.step(frames);
    } finally {
      this.stepMs += performance.now() - start;
      this.steps++;
      this.observer?.tick(frames, 0);
    }
    for (const { name, condition } of this.subject.plan.always) {
      if (!conditions.holds(condition) && !this.events.has(keyOf({ kind: "always", name })))
        this.note("always", name, conditions.whyNot(condition));
    }
    for (const { name, condition } of this.goals) if (conditions.holds(condition)) this.note("reach", name, "");
  }

  private checkWalls(): void {
    if (this.world.rules.data.world === "none") return;
    for (const pool of this.pools()) {
      if (pool.role === "match") continue;
      const { end } = pool.driver;
      const first = end > MAX_LOOKED_AT ? (this.world.tick * MAX_LOOKED_AT) % end : 0;
      for (let id = first; id < end && id < first + MAX_LOOKED_AT; id++) {
        if (!pool.population.has(id) || !pool.movement.overlapsWall(pool.xOf(id), pool.yOf(id))) continue;
        const [x, y, { name }] = [pool.xOf(id), pool.yOf(id), pool.kind];
        // A door or a torch may be put in a wall by the map, and a projectile ends in one.
        const spawn = pool.isPlayer ? undefined : pool.spawnOf(id);
        if ((spawn?.x === x && spawn.y === y) || pool.body(id).shooter !== 0) continue;
        this.note("wall", name, `${pool.title ?? npcName(name, id)} is in a wall, at ${x}, ${y}.`);
      }
    }
  }

  private checkTwin(move: Move): void {
    const { twin, world } = this;
    if (!twin) return;
    const [steps, stepMs] = [twin.steps, twin.stepMs];
    twin.apply({ ...move, restores: false });
    this.steps += twin.steps - steps;
    this.stepMs += twin.stepMs - stepMs;
    if (hashWorld(twin.world) === hashWorld(world)) return;
    const differs = ({ id }: { id: string }) =>
      JSON.stringify(world.entity(id)) !== JSON.stringify(twin.world.entity(id));
    const entity = [{ id: "match" }, ...world.entities()].find(differs);
    const message =
      `A world restored from tick ${world.tick - twin.steps} goes on differently${entity ? `, for ${quote(entity.id)}` : ""}.` +
      " Code must keep its state in params, and draw only from self.random().";
    this.note("restore", "a restored world", message);
    this.twin = undefined;
  }

  private listen({ driver, population }: Pool): void {
    const { numbers } = this.subject.catalog;
    const { reached, taken } = this;
    const reach = (state: State | undefined) => {
      for (let at = state; at && !reached.has(numbers.get(at)!); at = at.parent) reached.add(numbers.get(at)!);
    };
    driver.onTake((_id, transition) => {
      const number = numbers.get(transition)!;
      taken.add(number);
      reached.add(number);
      reach(transition.source);
    });
    driver.onMove((id, entered) => {
      if (entered?.isLeaf) reach(entered);
      else if (population.has(id)) driver.activeLeaves(id).forEach(reach);
    });
    for (let id = 0; id < driver.end; id++) if (population.has(id)) driver.activeLeaves(id).forEach(reach);
  }

  private note(kind: Event["kind"], name: string, message: string): void {
    const key = keyOf({ kind, name });
    if (!this.events.has(key)) this.events.set(key, { kind, name, message, tick: this.world.tick });
  }
}

/** The moves up to the end of a tick, for moves that start at tick `start`. */
export function movesUntil(moves: Move[], tick: number, start = 0): Move[] {
  const kept: Move[] = [];
  for (let at = start; kept.length < moves.length && (at < tick || kept.length === 0); at += kept.at(-1)!.ticks) {
    const move = moves[kept.length];
    kept.push({ ...move, ticks: Math.max(1, Math.min(move.ticks, tick - at)) });
  }
  return kept;
}
