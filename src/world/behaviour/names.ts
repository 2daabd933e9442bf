import type { Value } from "../../fsm/index.js";
import { quote, suggest, type Trigger, type Variable } from "../../fsm/internal.js";
import type { Pool } from "../entities/pool.js";
import type { WorldState } from "../state.js";
import { BUILT_IN_GROUPS } from "../others/vocabulary.js";
import { OPTIONS } from "./options.js";
import { SENSES } from "./senses.js";

/** Checks the names that a game's code gives as it runs, as `check` does at load for those in a machine's file. */
export class Names {
  /** What has been found among the kinds, of which there may be a thousand. */
  private readonly found = {
    groups: new Set<string>(),
    triggers: new Set<string>(),
    params: new Set<string>(),
    states: new Set<string>(),
    /** The fields of a trigger, by who it is sent to and its name. */
    fields: new Map<string, Set<string>>(),
  };

  constructor(private readonly world: WorldState) {}

  /** Call once machines have been redefined. */
  forget(): void {
    for (const names of Object.values(this.found)) names.clear();
  }

  checkOptions(action: keyof typeof OPTIONS, given: object): void {
    const known: Record<string, string> = OPTIONS[action];
    for (const key in given) if (known[key] === undefined) fail(`${action} has no option`, key, Object.keys(known));
  }

  checkGroup(group: string): void {
    if (this.found.groups.has(group)) return;
    const isKnown = this.groups().includes(group) || group === this.world.matchMachine?.pool.kind.name;
    if (!isKnown) fail("There is no group", group, this.groups());
    this.found.groups.add(group);
  }

  /** Some kind must declare it. */
  checkTrigger(name: string): void {
    if (this.found.triggers.has(name)) return;
    triggersIn(this.bodies(), name, "No kind has the trigger");
    this.found.triggers.add(name);
  }

  checkSend(to: number | number[] | string, trigger: string, fields: Record<string, Value> = {}): void {
    const key = typeof to !== "string" ? trigger : `${trigger}\n${to}`;
    let known = this.found.fields.get(key);
    if (!known) {
      const heard = triggersIn(this.receivers(to), trigger, `Nothing that ${quote(to)} reaches has the trigger`);
      known = new Set(heard.flatMap((one) => [...(one.fields?.keys() ?? [])]));
      this.found.fields.set(key, known);
    }
    checkValues(fields, known, `${quote(trigger)} has no field`);
  }

  checkVictims(to: number | number[] | string): void {
    if (typeof to === "string") this.receivers(to);
    else if (typeof to !== "number" && !Array.isArray(to))
      throw new TypeError(`hurt was given ${quote(to)} for to, which is a ref, a list of refs or a group`);
  }

  checkSpawn(kind: string, params: Record<string, Value> = {}): void {
    const { npcs } = this.world;
    const pool = npcs.poolNamed(kind);
    if (!pool) return fail("There is no kind of NPC", kind, npcs.pools.map(nameOf));
    checkValues(params, modelOf(pool).params, `${quote(kind)} has no param`);
  }

  checkParam(name: string): void {
    if (this.found.params.has(name)) return;
    const known = new Set(this.bodies().flatMap((pool) => [...modelOf(pool).params.keys()]));
    if (!known.has(name) && !Object.hasOwn(SENSES, name)) fail("No kind has the param", name, known);
    this.found.params.add(name);
  }

  checkState(name: string): void {
    if (this.found.states.has(name)) return;
    const known = new Set(this.bodies().flatMap((pool) => [...modelOf(pool).statesByName.keys()]));
    if (!known.has(name)) fail("No kind has the state", name, known);
    this.found.states.add(name);
  }

  private groups(): string[] {
    const bodies = this.bodies();
    const tables = new Set(bodies.flatMap(({ kind }) => kind.group ?? []));
    return [...BUILT_IN_GROUPS, ...this.world.context.teams, ...tables, ...bodies.map(nameOf)];
  }

  private bodies(): Pool[] {
    return [...this.world.players.templates, ...this.world.npcs.pools];
  }

  private receivers(to: number | number[] | string): Pool[] {
    const { context, matchMachine, players } = this.world;
    if (typeof to !== "string" || [...context.teams, "allies", "enemies"].includes(to)) return this.bodies();
    if (to === "players") return players.templates;
    if (to === "match" && matchMachine) return [matchMachine.pool];
    const kinds = [to, ...context.spawns.filter(({ name }) => name === to).map(({ kind }) => kind)];
    const pools = this.bodies().filter((pool) => pool.kind.group === to || kinds.includes(nameOf(pool)));
    if (pools.length > 0) return pools;
    const named = context.spawns.flatMap(({ name }) => name ?? []);
    return fail("There is no group or named spawn", to, [
      ...(matchMachine ? ["match"] : []),
      ...this.groups(),
      ...named,
    ]);
  }
}

const nameOf = ({ kind }: Pool) => kind.name;
const modelOf = ({ population }: Pool) => population.machine.model;

function triggersIn(pools: Pool[], name: string, missing: string): Trigger[] {
  const found = pools.flatMap((pool) => modelOf(pool).triggers.get(name) ?? []);
  if (found.length > 0) return found;
  return fail(missing, name, new Set(pools.flatMap((pool) => [...modelOf(pool).triggers.keys()])));
}

function checkValues(values: Record<string, Value>, known: Set<string> | Map<string, Variable>, missing: string): void {
  for (const name of Object.keys(values)) if (!known.has(name)) fail(missing, name, known.keys());
}

/** The message goes into the middle of a fault's sentence. */
function fail(missing: string, name: string, known: Iterable<string>): never {
  const message = `${missing} ${quote(name)}. ${suggest(name, known)}`;
  throw new RangeError(message[0].toLowerCase() + message.slice(1));
}
