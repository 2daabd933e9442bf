import type { Value } from "../../fsm/index.js";
import {
  DataMap,
  type Datum,
  initialOf,
  type Node,
  someNode,
  toDatum,
  toPlain,
  type Trigger,
  type Type,
  type Variable,
} from "../../fsm/internal.js";
import type { Entity } from "../../world/internal.js";
import type { Random } from "../random.js";
import { Scalars } from "./constants.js";
import type { Play } from "./play.js";

const EDGES = [0, -1, 1, 0.5, -1e9, 1e9, 2 ** 53, 1e308];
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];
/** A server refuses a command that has one of these. */
const CONTROL = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u;
const MAX_ELEMENTS = 64;

/** What a field is compared with, and what it is looked up in. */
interface Clues {
  compared: Node[];
  collections: Node[];
}

const cluesByField = new WeakMap<Variable, Clues>();

/** Makes up the fields of a trigger that is about to be fired on an entity. */
export class Fields {
  constructor(
    private readonly play: Play,
    private readonly random: Random,
  ) {}

  /** The server fills in `player` for the match. */
  of(receiver: Entity, trigger: Trigger, sender?: Entity): Record<string, Value> {
    const fields: [string, Value][] = [];
    for (const [name, field] of trigger.fields ?? []) {
      if (name === "player" && sender && sender !== receiver) continue;
      const value = this.valueFor(field, receiver, sender ?? receiver);
      fields.push([name, isAllowed(field, value) ? value : initialOf(field)]);
    }
    return Object.fromEntries(fields);
  }

  private valueFor(field: Variable, receiver: Entity, sender: Entity): Value {
    const { random } = this;
    const { compared, collections } = cluesOf(field, receiver);
    const evaluate = (node: Node) => receiver.pool.driver.evaluate(receiver.id, node);
    const likely = new Scalars();
    if (compared.length > 0) {
      const node = random.pick(compared);
      const datum = evaluate(node);
      const isWhole = typeof datum === "object" && node.type.kind === field.type.kind;
      if (isWhole && random.chance(0.5)) return toPlain(node.type, datum);
      likely.add(datum);
    }
    if (collections.length > 0) likely.add(someOf(evaluate(random.pick(collections)), random));
    if (random.chance(0.1)) return initialOf(field);
    return this.make(field.type, likely, sender);
  }

  private make(type: Type, likely: Scalars, sender: Entity): Value {
    const { random } = this;
    const some = (max: number) => {
      const length = random.chance(0.05) ? Math.min(max, MAX_ELEMENTS) : Math.min(max, random.pick([0, 1, 1, 1, 2, 3]));
      return Array.from({ length });
    };
    const part = (of: Type) => this.make(of, likely, sender);
    switch (type.kind) {
      case "boolean":
        return random.chance(0.5);
      case "number":
        return this.number(likely, sender);
      case "text":
        if (likely.texts.length > 0 && random.chance(0.75)) return random.pick(likely.texts);
        if (random.chance(0.2)) return random.pick(["", "x", "x".repeat(type.max)]);
        return random.pick(this.known(sender).texts) ?? "x";
      case "list":
        return some(type.max).map(() => part(type.of)) as Value;
      case "map":
        return Object.fromEntries(some(type.max).map(() => [part(type.key), part(type.of)]));
      case "record":
        return Object.fromEntries(type.fields.map((field) => [field.name, part(field.type)])) as Value;
    }
  }

  private number(likely: Scalars, sender: Entity): number {
    const { random } = this;
    if (likely.numbers.length > 0 && random.chance(0.6))
      return random.pick(likely.numbers) + random.pick([0, 0, 0, 0, 0, 1, 1, -1, -1, 0.5]);
    const source = random.between(0, 9);
    if (source < 3) return random.between(0, random.pick([3, 9]));
    if (source < 5) return random.pick(EDGES);
    return source < 8 ? this.ref(sender) : (random.pick(this.known(sender).numbers) ?? 0);
  }

  /** That of a player, of somebody near, or of anybody who has ever been here. */
  private ref({ pool, id }: Entity): number {
    const { random } = this;
    const { players, groups, refs } = this.play.world;
    if (random.chance(0.2)) return random.between(1, refs.last);
    if (random.chance(0.5)) return random.pick([...players.values()])?.entity.ref ?? 0;
    const near = groups.near(pool.body(id), pool.teams.of(id), 400, undefined);
    return near.length > 0 ? near[random.small(near.length) - 1].ref : random.between(1, refs.last);
  }

  /** The game's constants, or what is in one of the values that the sender or the match has now. */
  private known(sender: Entity): Scalars {
    const { random, play } = this;
    if (random.chance(0.5)) return play.subject.constants;
    const { pool, id } = random.chance(0.3) ? (play.world.matchMachine?.entity ?? sender) : sender;
    const scalars = new Scalars();
    for (const param of pool.population.machine.model.params.values())
      if (!param.isField && !pool.lazySense(param)) scalars.add(someOf(pool.driver.datumOf(id, param), random));
    return scalars;
  }
}

/** One element of a list, or one key of a map or a table. */
function someOf(datum: Datum | undefined, random: Random): Datum | undefined {
  return typeof datum === "object" ? random.pick(datum instanceof DataMap ? datum.keys : datum) : datum;
}

function isAllowed(field: Variable, value: Value): boolean {
  try {
    toDatum(field, value);
    return !hasControl(value);
  } catch {
    return false;
  }
}

function hasControl(value: unknown): boolean {
  if (typeof value === "object") return Object.entries(value!).flat().some(hasControl);
  return typeof value === "string" && CONTROL.test(value);
}

function cluesOf(field: Variable, { population }: Entity): Clues {
  const known = cluesByField.get(field);
  if (known) return known;
  const { uses } = population.machine.model;
  // A field that is copied into a param may be compared only later.
  const holders = new Set([field]);
  const reads = (node: Node) => someNode(node, (part) => part.kind === "variable" && holders.has(part.variable));
  for (const { node, change } of uses)
    if (node.kind === "variable" && node.variable === field && change?.target.kind === "variable")
      holders.add(change.target.variable);

  const clues: Clues = { compared: [], collections: [] };
  const visit = (node: Node): void => {
    const [first, second] = node.values;
    if (node.kind === "binary" && COMPARISONS.includes(node.operator) && reads(first) !== reads(second))
      clues.compared.push(reads(first) ? second : first);
    const isLookUp = node.kind === "element" || (node.kind === "collection" && node.name === "has");
    if (isLookUp && reads(second)) clues.collections.push(first);
    node.values.forEach(visit);
  };
  for (const { node } of uses) visit(node);
  cluesByField.set(field, clues);
  return clues;
}
