import type { Value } from "../../fsm/index.js";
import { quote, suggest, type Trigger, type Variable } from "../../fsm/internal.js";
import type { Pool } from "../entities/pool.js";
import type { WorldState } from "../state.js";
import { SENSES } from "./senses.js";

/** Checks the names that a game's code gives as it runs, as `check` does at load for those in a machine's file. */
export class Names {
  constructor(private readonly world: WorldState) {}

  checkGroup(group: string): void {
    if (!this.isGroup(group)) fail("There is no group", group, this.groups());
  }

  /** Some kind must declare it. */
  checkTrigger(name: string): void {
    triggersIn(this.bodies(), name, "No kind has the trigger");
  }

  checkSend(to: number | string, trigger: string, fields: Record<string, Value> = {}): void {
    const heard = triggersIn(this.receivers(to), trigger, `Nothing that ${quote(to)} reaches has the trigger`);
    const tables = heard.map((one) => one.fields ?? new Map<string, Variable>());
    checkValues(fields, tables, `${quote(trigger)} has no field`);
  }

  checkSpawn(kind: string, params: Record<string, Value> = {}): void {
    const { pools } = this.world.npcs;
    const pool = pools.find((one) => one.kind.name === kind);
    if (!pool) return fail("There is no kind of NPC", kind, pools.map(nameOf));
    checkValues(params, [modelOf(pool).params], `${quote(kind)} has no param`);
  }

  checkParam(name: string): void {
    const known = this.bodies().flatMap((pool) => [...modelOf(pool).params.keys()]);
    if (!known.includes(name) && !Object.hasOwn(SENSES, name)) fail("No kind has the param", name, known);
  }

  checkState(name: string): void {
    const known = this.bodies().flatMap((pool) => [...modelOf(pool).statesByName.keys()]);
    if (!known.includes(name)) fail("No kind has the state", name, known);
  }

  private isGroup(name: string): boolean {
    const { context, rules } = this.world;
    return name === "players" || context.teams.includes(name) || rules.data.kinds.some((kind) => kind.name === name);
  }

  private groups(): string[] {
    return ["players", ...this.world.context.teams, ...this.bodies().map(nameOf)];
  }

  private bodies(): Pool[] {
    return [...this.world.players.templates, ...this.world.npcs.pools];
  }

  private receivers(to: number | string): Pool[] {
    const { context, matchMachine, players } = this.world;
    if (typeof to === "number" || context.teams.includes(to)) return this.bodies();
    if (to === "players") return players.templates;
    if (to === "match" && matchMachine) return [matchMachine.pool];
    const kinds = [to, ...context.spawns.filter(({ name }) => name === to).map(({ kind }) => kind)];
    const pools = this.bodies().filter((pool) => kinds.includes(nameOf(pool)));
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

function checkValues(values: Record<string, Value>, tables: Map<string, Variable>[], missing: string): void {
  for (const name of Object.keys(values)) {
    if (!tables.some((table) => table.has(name)))
      fail(missing, name, new Set(tables.flatMap((table) => [...table.keys()])));
  }
}

/** The message goes into the middle of a fault's sentence. */
function fail(missing: string, name: string, known: Iterable<string>): never {
  const message = `${missing} ${quote(name)}. ${suggest(name, known)}`;
  throw new RangeError(message[0].toLowerCase() + message.slice(1).replace(/\.$/, ""));
}
