import { closeSync, openSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { Code, Population } from "../../fsm/index.js";
import { formatValue, quote, whyNot } from "../../fsm/internal.js";
import { trace } from "../../inspect/index.js";
import { describeTransition, type TracedTransition } from "../../protocol/internal.js";
import type { Rules } from "../../world/index.js";
import { type Entity, type GameData, mapOf, Simulation } from "../../world/internal.js";
import { Playback } from "../recording/journal.js";
import { RecordReader } from "../recording/record-reader.js";
import { Playhead } from "./playhead.js";

/** One entity in one of the two worlds: what differs, and why. */
export interface Side {
  values: string;
  reasons: string[];
}

export interface Comparison {
  ticks: number;
  difference?: { tick: number; entity: string; recorded: Side; changed: Side };
}

/**
 * Plays a recording under its own rules and under those of `game`, side by side, until an entity differs. `code` is that
 * of the recording's time, and by default the game's.
 */
export function replayAgainst(file: string, game: Rules, code: Code | undefined = game.code ?? {}): Comparison {
  const descriptor = openSync(file, "r");
  try {
    const head = Playhead.open(new RecordReader(file, descriptor), code);
    const world = worldLike(head, game);
    const playback = new Playback(world);
    const [recorded, changed] = [new Witness(head.world), new Witness(world)];
    let ticks = 0;
    for (let kind = head.next(); kind && kind !== "end"; kind = head.next()) {
      const { tick } = head.world;
      if (!head.matches())
        throw new Error(
          `The recording differs at tick ${tick} even under its own machines. If the game's code has changed, name the earlier code with --module.`,
        );
      const record = head.record as Record<string, unknown>;
      try {
        // A reload would bring back the recorded machines.
        if (record.op !== "redefine") playback.apply(withButtons(record, head.world.rules.data, world.rules.data));
      } catch (error) {
        const entity = String(record.entity ?? record.player ?? "the room");
        const refused = { values: `it is refused. ${(error as Error).message}`, reasons: [] };
        const given = { values: `it is given ${JSON.stringify(record)}`, reasons: [] };
        return { ticks, difference: { tick, entity, recorded: given, changed: refused } };
      }
      if (kind === "tick") ticks++;
      const difference = firstDifference(recorded, changed);
      if (difference) return { ticks, difference: { tick, ...difference } };
      for (const witness of [recorded, changed]) witness.listen();
    }
    return { ticks };
  } finally {
    closeSync(descriptor);
  }
}

/** The world at the recording's start, under the game's rules. A generated map stays the recorded one. */
function worldLike({ header, world }: Playhead, game: Rules): Simulation {
  const { mapName, isGenerated, map, spawns, places } = header.game;
  const found = mapOf(game, mapName)?.rules ?? (game.maps?.size === 1 ? game : undefined);
  if (!found) throw new Error(`The recording is of the map ${quote(mapName)}, which the game does not have.`);
  const rules = isGenerated ? { ...found, data: { ...found.data, map, spawns, places } } : found;
  const { seed, key, npcs } = header;
  const options = { seed, key, npcs, rulesVersion: world.rulesVersion, onFault: () => {}, takeJob: () => {} };
  return header.startBytes ? Simulation.restore(rules, world.save(), options) : new Simulation(rules, options);
}

/** Buttons go by name, since the game may list them in another order. */
function withButtons(record: Record<string, unknown>, from: GameData, to: GameData): object {
  if (!Array.isArray(record.frames)) return record;
  const convert = (mask: number) =>
    to.buttons.reduce((sum, name, bit) => {
      const old = from.buttons.indexOf(name);
      return old >= 0 && (mask >> old) & 1 ? sum | (1 << bit) : sum;
    }, 0);
  return { ...record, frames: record.frames.map((number, index) => (index % 4 === 3 ? convert(number) : number)) };
}

/** Notes the transitions of all in one world. */
class Witness {
  /** By population and id: those of the last tick in which it took any. */
  private readonly latest = new WeakMap<Population, Map<number, TracedTransition[]>>();

  constructor(readonly world: Simulation) {
    this.listen();
  }

  /** Call whenever a player may have joined. */
  listen(): void {
    const subject = { tick: () => this.world.tick };
    for (const population of [...this.world.kinds().values()].flat()) {
      if (this.latest.has(population)) continue;
      const byId = new Map<number, TracedTransition[]>();
      this.latest.set(population, byId);
      trace(subject, population, undefined, (traced, id) => {
        byId.set(id, [...(byId.get(id) ?? []).filter(({ tick }) => tick === traced.tick), traced]);
      });
    }
  }

  latestOf(entity: Entity | undefined): TracedTransition[] {
    return (entity && this.latest.get(entity.population)?.get(entity.id)) ?? [];
  }

  names(): string[] {
    return [...(this.world.match ? ["match"] : []), ...Array.from(this.world.entities(), ({ id }) => id)];
  }

  /** Its transitions of this tick or, if it took none, why it did not take the other world's, and its last ones. */
  reasons(name: string, other: Witness): string[] {
    const entity = this.world.find(name);
    if (!entity) return [];
    const isNow = ({ tick }: TracedTransition) => tick === this.world.tick;
    const own = this.latestOf(entity);
    if (own.some(isNow)) return own.map(describeTransition);
    const theirs = other.latestOf(other.world.find(name)).filter(isNow);
    const refusals = whyNot(entity.population, entity.id).flatMap(({ state, list, index, outcome, why }) => {
      const taken = theirs.find(({ transition }) => isDeepStrictEqual(transition, { state, list, index }));
      const cause = outcome === "yes" ? "it is due only in the next tick" : why.join("; ");
      return taken ? [`not ${taken.from} -> ${taken.to ?? "(do)"}: ${cause}`] : [];
    });
    const earlier = own.map((traced) => `since tick ${traced.tick}, ${describeTransition(traced)}`);
    return refusals.length + earlier.length > 0 ? [...refusals, ...earlier] : ["it has taken no transition"];
  }
}

function firstDifference(recorded: Witness, changed: Witness) {
  const differences = [];
  for (const entity of new Set([...recorded.names(), ...changed.names()])) {
    const [before, after] = [recorded, changed].map(({ world }) => valuesOf(world, entity));
    // A param that only one of them has is no difference in play.
    const keys = Object.keys(before).filter((key) => key in after && !isDeepStrictEqual(before[key], after[key]));
    if (keys.length > 0) differences.push({ entity, keys, before, after });
  }
  // A change of state is likelier to be the cause of the others than their effect.
  const first = differences.find(({ keys }) => keys.includes("its states")) ?? differences[0];
  if (!first) return undefined;
  const { entity, keys, before, after } = first;
  const describe = (values: typeof before) =>
    keys.map((key) => `${key}: ${formatValue(values[key] as never)}`).join(", ");
  return {
    entity,
    recorded: { values: describe(before), reasons: recorded.reasons(entity, changed) },
    changed: { values: describe(after), reasons: changed.reasons(entity, recorded) },
  };
}

/** The keys that are not params have a space, which no param has. */
function valuesOf(world: Simulation, name: string): Record<string, unknown> {
  const entity = world.find(name);
  if (!entity) return { "is there": false };
  const { states, x, y, facing, team, params } = entity.state();
  const own = { "its states": states, "its x": x, "its y": y, "its facing": facing, "its team": team };
  return { "is there": true, ...own, "is frozen": entity.faulted, ...params };
}
