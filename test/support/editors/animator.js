import { parseCondition } from "./unity.js";

/** Plays a description of a controller (see unity.js) by the rules in docs/unity.md, with no machine of ours. */
export class Animator {
  constructor({ params, layers }, tickRate) {
    this.tickRate = tickRate;
    this.triggers = Object.keys(params).filter((name) => params[name] === "trigger");
    this.values = Object.fromEntries(
      Object.entries(params).map(([name, value]) => [name, value === "trigger" ? false : (value.int ?? value)]),
    );
    this.used = new Set();
    this.layers = Object.entries(layers).map(([name, root]) => {
      const nodes = new Map();
      const index = (key, group, parent) => {
        const node = { ...group, parent };
        nodes.set(key, node);
        for (const [name, state] of Object.entries(group.states)) nodes.set(name, { ...state, name, parent: node });
        for (const inner of Object.entries(group.groups ?? {})) index(...inner, node);
      };
      index(name, root, undefined);
      return { nodes, any: root.any ?? [], state: nodes.get(defaultOf(root)), ticks: 0 };
    });
  }

  get states() {
    return this.layers.map(({ state }) => state.name);
  }

  step() {
    for (const layer of this.layers) {
      const { nodes, state } = layer;
      layer.ticks++;
      const any = live(layer.any).filter((go) => go.self !== false || go.to !== state.name);
      const isValid = (go) => go.exit !== undefined || go.if.length > 0;
      const taken = [...any, ...live(state.go)].find((go) => isValid(go) && this.isTime(go, layer) && this.take(go));
      if (!taken) continue;
      layer.state = this.go(nodes, taken, state.parent);
      layer.ticks = 0;
    }
    for (const name of this.used) if (this.triggers.includes(name)) this.values[name] = false;
    this.used.clear();
  }

  go(nodes, { to }, group) {
    if (to !== "Exit") return this.follow(nodes, nodes.get(to));
    const leaving = group.parent && live(group.leave).find((go) => this.take(go));
    return leaving ? this.go(nodes, leaving, group.parent) : this.follow(nodes, group.parent ?? group);
  }

  follow(nodes, node) {
    if (!node.states) return node;
    const to = live(node.entry).find((go) => this.take(go))?.to ?? defaultOf(node);
    return this.follow(nodes, nodes.get(to));
  }

  isTime(go, { state, ticks }) {
    if (go.exit === undefined) return true;
    const lengthsAt = (tick) => (tick / this.tickRate / (state.clip ?? 1)) * (state.speed ?? 1) + 1e-9;
    const exit = go.exit || 1;
    const [before, now] = [lengthsAt(ticks - 1) - exit, lengthsAt(ticks) - exit];
    if (!state.loops || go.if.length === 0) return now >= 0;
    return exit > 1 ? before < 0 && now >= 0 : now >= 0 && Math.floor(now) > Math.floor(before);
  }

  take(go) {
    const conditions = go.if.map(parseCondition);
    const holds = ({ name, test, threshold: limit }) => {
      const value = this.values[name];
      const results = { "": value, "!": !value, ">": value > limit, "<": value < limit };
      return results[test] ?? (value === limit) === (test === "==");
    };
    if (!conditions.every(holds)) return false;
    for (const { name } of conditions) this.used.add(name);
    return true;
  }
}

function defaultOf({ start, states }) {
  return start ?? Object.keys(states)[0];
}

function live(list = []) {
  return list.filter((go) => !go.mute && (go.solo || !list.some(({ solo }) => solo)));
}
