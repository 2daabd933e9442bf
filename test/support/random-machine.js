const CONDITIONS = ["a > 1", "a <= b", "flag", "not flag and b != 2", "a + b * 2 >= limit or flag", "chance()"];
const TIMES = ["0.1s", "0.3s", "0.1s..0.4s", "wait", "b"];

/** A valid machine that may use any feature. Every state logs its entries and exits with the action `note`. */
export function randomMachine(random) {
  const all = [];
  const grow = (name, parent, depth) => {
    const node = { name, parent, body: { enter: [{ note: `+${name}` }], exit: [{ note: `-${name}` }] } };
    all.push(node);
    if (depth === 0 || (depth < 3 && random.chance(0.45))) {
      node.key = random.chance(0.3) ? "regions" : "states";
      node.children = Array.from({ length: 2 + random.below(2) }, () => grow(`s${all.length}`, node, depth + 1));
      node.body[node.key] = Object.fromEntries(node.children.map((child) => [child.name, child.body]));
    }
    return node;
  };
  const root = grow("m", undefined, 0);
  const states = all.slice(1);
  const isWithin = (node, ancestor) => node === ancestor || (!!node.parent && isWithin(node.parent, ancestor));
  const action = () =>
    random.pick([
      { set: { a: "a + 1" } },
      { set: { a: 0, flag: "not flag" } },
      { fire: random.pick(["x", "y"]) },
      { goto: random.pick(states).name },
    ]);

  const transition = (source) => {
    const made = {};
    if (random.chance(0.4)) made.on = random.pick(["x", "y"]);
    if (random.chance(0.5)) made.after = random.pick(TIMES);
    if (random.chance(0.4) || !(made.on || made.after))
      made.when = random.chance(0.15) ? `in(${random.pick(states).name})` : random.pick(CONDITIONS);
    if (random.chance(0.2)) made.do = [action()];
    const target = random.pick(states);
    const kind = random.below(10);
    if (kind === 0) return made;
    if (kind === 1) return { ...made, to: { [target.name]: 2, [random.pick(states).name]: 1 } };
    if (kind <= 3 && source.parent?.key === "states") return { ...made, [kind === 2 ? "pop" : "revert"]: true };
    if (kind <= 5 && target.parent.key === "states" && isWithin(source, target.parent))
      return { ...made, push: target.name };
    const history = random.pick([undefined, "shallow", "deep"]);
    return { ...made, to: target.name, history, reenter: isWithin(source, target) || random.chance(0.2) };
  };

  for (const node of all) {
    const { body } = node;
    body.transitions = Array.from({ length: random.below(3) }, () => transition(node));
    if (random.chance(0.25)) body.any = [transition(node)];
    if (!node.children && random.chance(0.15)) body.instant = true;
    if (random.chance(0.1)) body.behaviour = "counter";
    for (const list of ["enter", "exit", "update", "physics"])
      if (random.chance(0.06)) (body[list] ??= []).push(action());
  }
  const declared = {
    params: { a: 0, b: 1, flag: false },
    triggers: ["x", { y: "0.1s" }],
    tuning: { limit: 4, wait: 0.2 },
  };
  return { definition: { id: "m", ...declared, ...root.body }, root, names: states.map(({ name }) => name) };
}

/** What is done to an instance before each step. */
export function randomScript(random, names, length) {
  const calls = [
    () => ["set", random.pick(["a", "b"]), random.below(4)],
    () => ["set", "flag", random.chance(0.5)],
    () => ["fire", random.pick(["x", "y"])],
    () => ["fire", random.pick(["x", "y"])],
    () => ["goto", random.pick(names)],
    () => ["tune", "wait", random.below(5) / 10],
  ];
  return Array.from({ length }, () => (random.chance(0.25) ? [random.pick(calls)()] : []));
}
