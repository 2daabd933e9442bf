import type { Plan } from "../../content/internal.js";
import { type Datum, emptyOf, type Input, type Node, Probe, type State, type Variable } from "../../fsm/internal.js";
import type { Onlooker, OthersView, Simulation } from "../../world/internal.js";

const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];

/** Reads the conditions of a plan from a world between two ticks, and changes nothing in it. */
export class Conditions {
  private readonly probe: Probe;
  private readonly inputs: Map<Variable, Input>;

  constructor(
    { machine }: Plan,
    private readonly world: Simulation,
  ) {
    this.inputs = new Map(machine.model.inputs.map((input) => [input.variable, input]));
    this.probe = new Probe(machine, {
      host: onlookerOf(world),
      datumOf: (variable) => this.datumOf(variable),
      isActive: ({ name }) => this.isMatchIn(name),
    });
  }

  holds(condition: Node): boolean {
    return this.probe.holds(condition) === true;
  }

  /** The parts that make it false, with their values. */
  whyNot(condition: Node): string {
    return this.probe.print(condition, false);
  }

  /**
   * How far it is from having the wanted result, or 0 if it has that. Numbers are as far as their difference, and a state
   * of the match is as far as the fewest transitions to it.
   */
  distance(node: Node, wanted = true): number {
    const [first, second] = node.values;
    const operator = node.kind === "binary" ? node.operator : "";
    if (node.kind === "not") return this.distance(first, !wanted);
    if (operator === "&&" || operator === "||") {
      const [left, right] = [this.distance(first, wanted), this.distance(second, wanted)];
      return (operator === "&&") === wanted ? left + right : Math.min(left, right);
    }
    if (this.holds(node) === wanted) return 0;
    if (COMPARISONS.includes(operator) && first.type.kind === "number") {
      const gap = Math.abs(this.probe.score(first) - this.probe.score(second));
      return Number.isNaN(gap) ? Number.MAX_SAFE_INTEGER : 1 + gap;
    }
    const input = node.kind === "variable" ? this.inputs.get(node.variable) : undefined;
    const state = node.kind === "in" ? node.state.name : input?.form === "in" ? input.names[1] : undefined;
    return wanted && state !== undefined ? this.transitionsTo(state) : 1;
  }

  private transitionsTo(name: string): number {
    const pool = this.world.matchMachine?.pool;
    if (!pool) return 1;
    const distances = new Map<State, number>(pool.driver.activeStates(0).map((state) => [state, 0]));
    // A Map's iterator also visits what is added on the way.
    for (const [state, distance] of distances) {
      if (state.name === name) return Math.max(1, distance);
      const targets = state.outgoing.flatMap(({ target, weights }) => target ?? weights.map(({ state }) => state));
      const entered = distance === 0 ? [] : state.parallel ? state.children : [state.initial];
      for (const next of [...entered, state.parent]) if (next && !distances.has(next)) distances.set(next, distance);
      for (const next of targets) if (!distances.has(next)) distances.set(next, distance + 1);
    }
    return distances.size;
  }

  private datumOf(variable: Variable): Datum {
    const { form, names = [] } = this.inputs.get(variable) ?? {};
    if (form === "count") return this.world.groups.count(names[0], names[1]);
    if (form === "in") return Number(this.isMatchIn(names[1]));
    const pool = this.world.matchMachine?.pool;
    const name = form === "." ? names[1] : variable.name;
    const model = pool?.population.machine.model;
    const own = model?.params.get(name) ?? model?.tuning.get(name);
    return own ? pool!.driver.datumOf(0, own) : emptyOf(variable.type);
  }

  private isMatchIn(name: string): boolean {
    const pool = this.world.matchMachine?.pool;
    const state = pool?.population.machine.model.statesByName.get(name);
    return state !== undefined && pool!.driver.isActive(0, state);
  }
}

/** Stands where the match does, at the map's corner. Unlike a machine, it reads others as they are now. */
function onlookerOf(world: Simulation): Onlooker {
  const others: OthersView = {
    members(_asker, group) {
      const refs: number[] = [];
      // Most rules are about these, and are read in every tick.
      if (group === "players") for (const { entity } of world.players.values()) refs.push(entity.ref);
      else for (const [pool, ids] of world.groups.members(group)) for (const id of ids) refs.push(pool.refOf(id));
      return refs.sort((a, b) => a - b);
    },
    read(_asker, ref, { source, name }) {
      const entity = world.byRef(ref);
      if (!entity) return undefined;
      const { pool, id } = entity;
      const { params, statesByName } = pool.population.machine.model;
      if (source === "trait") return pool.traitOf(id, name as never);
      if (source === "status") return Number(name === "hidden" ? entity.hidden : pool.isConnected);
      if (source === "state") return Number(statesByName.has(name) && pool.population.in(id, name));
      const param = params.get(name);
      return param && (pool.lazySense(param) ? Number(entity.param(name)) : pool.driver.datumOf(id, param));
    },
    bodyOf(_asker, ref) {
      const entity = world.byRef(ref);
      return entity && { x: entity.x, y: entity.y, middle: entity.pool.middle };
    },
    sees: () => false,
    near: (asker) => asker.abort(),
  };
  const view: Partial<Onlooker> = {
    others,
    middle: 0,
    isConnected: true,
    refOf: () => 0,
    traitOf: (_id, trait) => (trait === "x" || trait === "y" ? 0 : "match"),
    atlas: world.context.atlas,
    originOf: () => 0,
    pointsOf: (_id, name) => world.context.places.get(name) ?? [],
  };
  return view as Onlooker;
}
