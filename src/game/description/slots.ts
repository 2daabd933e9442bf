import { isRaw, type Model, type Node, type NodeOf, type Type, type Use, type Variable } from "../../fsm/internal.js";
import { ELEMENTS, fieldSlot, KEYS } from "../../protocol/internal.js";
import type { WorldView } from "../../world/internal.js";

const SENSES = ["ref", "spawner", "target"];
/** A blow's `effect` has the fields of `hit` and a command has `player`, so these count in any trigger. */
const FIELDS = /\.(source|victim|other|player)$/;
/** The fields of the world's actions that take refs. */
const ARGUMENTS = [
  "send.to",
  "hurt.to",
  "exchange.with",
  "spawn.at",
  "moveTo.place",
  "setTarget.setTarget",
  "teleport.teleport",
];

/** Whatever these places lead to holds refs, or text that a player wrote. */
const [REF, TYPED] = ["ref", "typed"];
/** Stands before a param that is reached by its name alone, in whichever machine has it. */
const ANYONE = "*:";

/** The endings of the slots of one kind in a value of this type. */
function endingsOf(type: Type, kind: "number" | "text"): string[] {
  if (type.kind === "record")
    return type.fields.flatMap((field) => (field.type.kind === kind ? fieldSlot("", field.name) : []));
  if (type.kind !== "list" && type.kind !== "map") return type.kind === kind ? [""] : [];
  const keys = type.kind === "map" && type.key.kind === kind ? [KEYS] : [];
  return [...keys, ...endingsOf(type.of, kind).map((ending) => ELEMENTS + ending)];
}

function variablesOf({ params, tuning }: Model): Variable[] {
  return [...params.values(), ...tuning.values()];
}

/**
 * Follows values through the machines of a game, to learn what each slot holds. A number is a ref if the world fills it
 * with one, if it is used as one, or if it is copied to or from one, or compared with one.
 */
export class Slots {
  /** A place is a slot with its machine's number before it. Text leads to where it is copied, and numbers lead both ways. */
  private readonly links = new Map<string, string[]>();
  private readonly numbers: Map<Model, number>;
  private readonly match: Model | undefined;
  private readonly shared = new Set<string>();
  private temporaries = 0;
  private model!: Model;

  constructor(world: WorldView) {
    const models = new Set([...world.kinds().values()].map(([{ machine }]) => machine.model));
    this.match = world.matchMachine?.pool.population.machine.model;
    this.numbers = new Map([...models].map((model, index) => [model, index]));
    for (const model of models) {
      this.model = model;
      for (const use of model.uses) this.follow(use);
    }
    for (const model of models) {
      for (const { name, type } of model.params.values()) {
        const place = this.placeIn(model, name);
        if (type.kind === "number" && (SENSES.includes(name) || FIELDS.test(name))) this.link(REF, place, type);
        if (!this.shared.has(name)) continue;
        this.link(ANYONE + name, place, type);
        this.link(place, ANYONE + name, type);
      }
    }
  }

  /** The slots that hold refs. */
  refs(): Map<Model, Set<string>> {
    return this.reachedFrom([REF], "number");
  }

  /** The slots that hold players' names, or what players type into these fields. */
  typed(fields: [Model, string][]): Map<Model, Set<string>> {
    return this.reachedFrom([TYPED, ...fields.map(([model, name]) => this.placeIn(model, name))], "text");
  }

  private reachedFrom(starts: string[], kind: "number" | "text"): Map<Model, Set<string>> {
    const reached = new Set(starts);
    // The loop also visits the places that it adds.
    for (const place of reached) for (const other of this.links.get(place) ?? []) reached.add(other);
    const slotsOf = (model: Model) =>
      variablesOf(model)
        .flatMap(({ name, type }) => endingsOf(type, kind).map((ending) => name + ending))
        .filter((slot) => reached.has(this.placeIn(model, slot)));
    return new Map([...this.numbers.keys()].map((model) => [model, new Set(slotsOf(model))]));
  }

  private placeIn(model: Model, slot: string): string {
    return `${this.numbers.get(model)}:${slot}`;
  }

  private anyones(name: string): string {
    this.shared.add(name);
    return ANYONE + name;
  }

  private link(source: string, target: string, type: Type): void {
    const add = (from: string, to: string) => this.links.get(from)?.push(to) ?? this.links.set(from, [to]);
    for (const ending of endingsOf(type, "text")) add(source + ending, target + ending);
    for (const ending of endingsOf(type, "number")) {
      add(source + ending, target + ending);
      add(target + ending, source + ending);
    }
  }

  /** For two values that are compared, and not copied. */
  private relate(one: string, other: string, type: Type): void {
    if (type.kind === "number") this.link(one, other, type);
  }

  private markRefs(place: string, type: Type): void {
    if (type.kind === "list") this.markRefs(place + ELEMENTS, type.of);
    else if (type.kind === "number") this.link(REF, place, type);
  }

  private follow({ node, isPath, change, argument }: Use): void {
    const place = this.visit(node, []);
    const [owner, key] = isPath && node.kind === "element" ? node.values : [];
    if (key?.type.kind === "text") this.link(this.visit(key, []), this.visit(owner, []) + KEYS, key.type);
    if (change) {
      const target = this.visit(change.target, []);
      if (change.action === "remove") this.relate(place, memberOf(target, change.target.type), node.type);
      else this.link(place, change.action === "set" ? target : target + ELEMENTS, node.type);
    }
    if (!argument) return;
    const { call, field, key: name } = argument;
    if (name === undefined) {
      if (ARGUMENTS.includes(`${call.name}.${field}`)) this.markRefs(place, node.type);
    } else if (call.name === "send" && isRaw(call.argument)) {
      this.link(place, this.anyones(`${call.argument.trigger}.${name}`), node.type);
    } else if (call.name === "spawn" || call.name === "shoot") {
      this.link(place, this.anyones(name), node.type);
    }
  }

  /** Links what an expression relates, and gives the place of its result. `locals` are the arrow functions' parameters. */
  private visit(node: Node, locals: string[]): string {
    if (node.kind === "variable") return this.variable(node.variable);
    if (node.kind === "local") return locals[node.index];
    if (node.kind === "collection") return this.collection(node, locals);
    const places = node.values.map((value) => this.visit(value, locals));
    const [first, second] = node.values;
    const result = `#${this.temporaries++}:`;
    switch (node.kind) {
      case "element":
        if (first.type.kind === "map") this.relate(places[0] + KEYS, places[1], second.type);
        return places[0] + ELEMENTS;
      case "field":
        return fieldSlot(places[0], node.name);
      case "choice":
        for (const place of places.slice(1)) this.link(place, result, node.type);
        break;
      case "binary":
        if (node.operator === "==" || node.operator === "!=") this.relate(places[0], places[1], first.type);
        if (node.type.kind === "text") for (const place of places) this.link(place, result, node.type);
        break;
      case "literal":
        node.values.forEach((value, index) => this.link(places[index], partOf(result, node.type, index), value.type));
        break;
      case "query":
        if (node.form === "member" || node.form === "state") this.markRefs(places[0], first.type);
        if (node.form === "member") return node.name === "name" ? TYPED : this.anyones(node.name);
        // `self`, a group or `near`. A table is a map, and so is not marked.
        this.markRefs(result, node.type);
    }
    return result;
  }

  private variable(variable: Variable): string {
    const input = variable.isInput ? this.model.inputs.find((one) => one.variable === variable) : undefined;
    if (input?.form === "ref") return REF;
    if (input?.form === "." && this.match) return this.placeIn(this.match, input.names[1]);
    return this.placeIn(this.model, variable.name);
  }

  private collection({ name, values, local, type }: NodeOf<"collection">, locals: string[]): string {
    const member = memberOf(this.visit(values[0], locals), values[0].type);
    const second = values[1] && this.visit(values[1], local ? [...locals, member] : locals);
    if (name === "has") this.relate(member, second, values[1].type);
    if (["lowest", "highest", "draw"].includes(name)) return member;
    const result = `#${this.temporaries++}:`;
    if (type.kind === "list") this.link(member, result + ELEMENTS, type.of);
    return result;
  }
}

/** What functions go through: a list's elements or a map's keys. */
function memberOf(place: string, { kind }: Type): string {
  return place + (kind === "map" ? KEYS : ELEMENTS);
}

/** Where a literal puts one of its values. */
function partOf(place: string, type: Type, index: number): string {
  if (type.kind === "record") return fieldSlot(place, type.fields[index].name);
  return place + (type.kind === "map" && index % 2 === 0 ? KEYS : ELEMENTS);
}
