import type { Command } from "../../game/internal.js";
import type { Frame } from "../../world/index.js";
import { angleOf, areEnemies, type Entity, kindsOf, type Player } from "../../world/internal.js";
import type { Random } from "../random.js";
import { Fields } from "./fields.js";
import type { Move, Play } from "./play.js";

/** How far off a player notices somebody to go to, or to aim at. */
const SIGHT = 600;
const LONGEST_WAIT_SECONDS = 30;

/** How one player behaves for a while. Frames that are drawn afresh each time would get nowhere. */
interface Mood {
  moveX: number;
  moveY: number;
  /** How likely it is to go another way for one move. */
  wavering: number;
  /** By button, how likely it is to be held. */
  buttons: number[];
  /** Whom it goes to, in place of the way that it has. */
  goal: Entity | undefined;
}

/** Makes up moves that any clients could make. Each improviser has habits of its own. */
export class Improviser {
  private readonly moods = new Map<string, Mood>();
  private readonly fields: Fields;
  /** How likely a move is to have a command of the game, and to have somebody come or go. */
  private readonly rates: { command: number; churn: number; mood: number };
  private readonly longestMove: number;
  private last: Command | undefined;

  constructor(
    private readonly play: Play,
    private readonly random: Random,
  ) {
    const hasBodies = play.world.rules.data.world !== "none";
    this.fields = new Fields(play, random);
    this.rates = {
      command: random.pick(hasBodies ? [0.05, 0.3, 0.8] : [0.5, 0.9, 0.9]),
      churn: random.pick([0, 0, 0, 0.03, 0.2]),
      mood: random.pick([0.03, 0.1, 0.3]),
    };
    this.longestMove = random.pick([8, 16, 32]);
  }

  move(): Move {
    const { random, rates, play } = this;
    const { players, rules } = play.world;
    const commands = this.answers();
    if (random.chance(rates.churn)) commands.push(this.churn());
    if (random.chance(rates.command)) {
      // Several in one tick find races.
      do commands.push(...this.command());
      while (random.chance(0.2));
      if (random.chance(rates.churn)) commands.push(this.churn());
    }
    const frames: Move["frames"] = {};
    if (rules.data.world !== "none")
      for (const player of players.values()) frames[player.entity.name] = this.frame(player);
    return { commands, frames, ticks: this.ticks(commands.length > 0) };
  }

  /** What a server would do soon: fill the room, finish tasks, and let players travel or refuse them. */
  answers(): Command[] {
    const { random, play } = this;
    const { world, subject } = play;
    const { least, most } = subject.plan.players;
    const wanted = world.players.seats === 0 ? random.between(least, most) : least;
    const commands: Command[] = [];
    for (let size = world.players.size; size < wanted; size++) commands.push(this.join(commands.length));
    for (const { ref, state } of play.tasks) {
      const entity = ref === 0 ? world.matchMachine?.entity : world.byRef(ref);
      if (!entity || random.chance(0.5)) continue;
      const done = entity.population.machine.model.statesByName.get(state)?.invoke?.done;
      const result = done && random.chance(0.5) ? this.fields.of(entity, done) : {};
      commands.push({ op: "task", ref, state, outcome: random.chance(0.6) ? result : null });
    }
    for (const [player, to] of world.travels)
      if (random.chance(0.7)) commands.push(random.chance(0.5) ? { op: "stay", player } : { op: "leave", player, to });
    for (const { entity, pool } of world.players.values())
      if (!pool.isConnected && random.chance(0.03))
        commands.push({ op: "connection", player: entity.name, isConnected: true });
    return commands;
  }

  private ticks(hasCommands: boolean): number {
    const { random } = this;
    const { world, tickRate } = this.play.world.rules.data;
    if (hasCommands && random.chance(0.5)) return random.between(1, 3);
    if (world !== "none") return random.between(2, this.longestMove);
    return random.small(Math.ceil(tickRate * (random.chance(0.1) ? LONGEST_WAIT_SECONDS : 3)));
  }

  private join(earlier = 0): Command {
    const { players, rules } = this.play.world;
    const [, { name: kind }] = this.random.pick(kindsOf(rules.data, "player"));
    return { op: "join", player: `player${players.seats + earlier + 1}`, kind, seed: this.random.word() };
  }

  private churn(): Command {
    const { random } = this;
    const one = random.pick([...this.play.world.players.values()]);
    if (!one || random.chance(0.3)) return this.join();
    const player = one.entity.name;
    return random.chance(0.5)
      ? { op: "leave", player }
      : { op: "connection", player, isConnected: !one.pool.isConnected };
  }

  /** Most often one that an active state has a transition for. */
  private command(): Command[] {
    const { random } = this;
    const { players, rules, matchMachine } = this.play.world;
    if (this.last && random.chance(0.15)) return [this.last];
    const all = [...players.values()].flatMap(({ entity: sender }) =>
      (rules.data.commands ?? []).flatMap((name) => {
        const triggerOf = (entity?: Entity) => entity?.population.machine.model.triggers.get(name);
        const receiver = [sender, matchMachine?.entity].find(triggerOf);
        return receiver ? [{ sender, receiver, trigger: triggerOf(receiver)! }] : [];
      }),
    );
    if (all.length === 0) return [];
    const { sender, receiver, trigger } = random.cheapest(all, 3, ({ receiver: { pool, id }, trigger }) => {
      const states = pool.driver.activeStates(id);
      return states.some(({ outgoing }) => outgoing.some((transition) => transition.trigger === trigger)) ? 0 : 1;
    });
    const fields = this.fields.of(receiver, trigger, sender);
    return [(this.last = { op: "fire", entity: sender.name, trigger: trigger.name, fields })];
  }

  private frame({ entity }: Player): Frame {
    const { random } = this;
    const { aim, pointer, world, rewind, tickRate } = this.play.world.rules.data;
    if (!this.moods.has(entity.name) || random.chance(this.rates.mood)) this.moods.set(entity.name, this.mood(entity));
    const mood = this.moods.get(entity.name)!;
    const goal = mood.goal?.exists ? mood.goal : undefined;
    const frame: Frame = { moveX: mood.moveX, moveY: mood.moveY, buttons: 0 };
    if (goal) frame.moveX = Math.sign(goal.x - entity.x);
    if (goal && world === "top") frame.moveY = Math.sign(goal.y - entity.y);
    if (random.chance(mood.wavering)) frame.moveX = random.between(-1, 1);
    if (random.chance(mood.wavering)) frame.moveY = random.between(-1, 1);
    mood.buttons.forEach((chance, bit) => (frame.buttons |= Number(random.chance(chance)) << bit));
    if (rewind && random.chance(0.1)) frame.moment = 8 * Math.max(0, this.play.world.tick - random.small(tickRate));
    if (!aim && !pointer) return frame;

    const target = random.chance(0.8) ? (goal ?? this.somebodyNear(entity, true)) : undefined;
    const { x, y } = target ?? {
      x: entity.x + random.between(-SIGHT, SIGHT),
      y: entity.y + random.between(-SIGHT, SIGHT),
    };
    if (aim) frame.aim = angleOf(x - entity.x, y - entity.y);
    if (pointer) Object.assign(frame, { pointerX: x, pointerY: y });
    return frame;
  }

  private mood(entity: Entity): Mood {
    const { random } = this;
    const { buttons, world } = this.play.world.rules.data;
    return {
      moveX: random.pick([-1, -1, 0, 1, 1]),
      moveY: random.pick(world === "top" ? [-1, 0, 1] : [-1, 0, 0, 0, 0, 1]),
      wavering: random.pick([0, 0.1, 0.4]),
      buttons: buttons.map((_, bit) => random.pick(bit === 0 ? [0, 0, 0, 0.1] : [0, 0.2, 0.5, 0.5, 1])),
      goal: random.chance(0.4) ? this.somebodyNear(entity, random.chance(0.5)) : undefined,
    };
  }

  /** The nearer are the likelier. */
  private somebodyNear({ pool, id, teamIndex }: Entity, isEnemy: boolean): Entity | undefined {
    const { world } = this.play;
    const [x, y, ref] = [pool.xOf(id), pool.yOf(id), pool.refOf(id)];
    const found: { ref: number; away: number }[] = [];
    const consider = (other: typeof pool, otherId: number, otherX: number, otherY: number) => {
      if (other.refOf(otherId) === ref || (isEnemy && !areEnemies(other.teams.of(otherId), teamIndex))) return;
      found.push({ ref: other.refOf(otherId), away: Math.abs(otherX - x) + Math.abs(otherY - y) });
    };
    for (const { entity } of world.players.values()) consider(entity.pool, 0, entity.x, entity.y);
    world.npcs.grid.search(x - SIGHT, y - SIGHT, x + SIGHT, y + SIGHT, consider);
    found.sort((a, b) => a.away - b.away || a.ref - b.ref);
    return found.length > 0 ? world.byRef(found[this.random.small(found.length) - 1].ref) : undefined;
  }
}
