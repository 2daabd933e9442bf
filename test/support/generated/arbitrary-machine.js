import fc from "fast-check";
import { choice, pick, sometimes, upTo } from "./properties.js";

const LISTS = ["enter", "exit", "update", "physics"];

/**
 * Valid definitions that may use any feature of the engine. The vocabulary says what they are made of:
 * - `declared`: the params, triggers and tuning.
 * - `action`, `condition`, `time` and `trigger`: an arbitrary for each.
 * - `lists`: how often in 100 a state has each list of actions.
 * - `behaviour`, `invoke`, `score`, and `logged` to have each state call the action `note` as it is entered and left. All are optional.
 *
 * What is generated and shrunk is a sketch, in which a state is named by a `choice`.
 */
export function arbitraryMachine(vocabulary, levels = 3) {
  const goto = fc.record({ goto: choice });
  const actions = fc.array(fc.oneof({ weight: 7, arbitrary: vocabulary.action }, { weight: 1, arbitrary: goto }), {
    minLength: 1,
    maxLength: 2,
  });
  const transition = fc.record({
    move: fc.constantFrom("to", "to", "to", "to", "to", "stay", "draw", "pop", "revert", "push", "push", "best"),
    scores: fc.array(vocabulary.score ?? fc.nat(2), { minLength: 2, maxLength: 2 }),
    cooldown: sometimes(15, vocabulary.time),
    target: choice,
    otherTarget: choice,
    history: sometimes(60, fc.constantFrom("shallow", "deep")),
    reenter: sometimes(20),
    on: sometimes(30, vocabulary.trigger),
    after: sometimes(50, vocabulary.time),
    condition: vocabulary.condition,
    isConditional: sometimes(40),
    inState: sometimes(15, choice),
    do: sometimes(25, actions),
  });
  const state = (children) =>
    fc.record({
      children,
      parallel: sometimes(20),
      onward: sometimes(70, vocabulary.time),
      transitions: upTo(2, transition),
      any: sometimes(25, transition),
      instant: sometimes(10),
      invoke: vocabulary.invoke ? sometimes(10, vocabulary.invoke) : fc.constant(undefined),
      behaviour: vocabulary.behaviour ? sometimes(10, vocabulary.behaviour) : fc.constant(undefined),
      ...Object.fromEntries(LISTS.map((list) => [list, sometimes(vocabulary.lists[list], actions)])),
    });
  const children = (level) =>
    fc.array(state(level < levels ? sometimes(35, children(level + 1)) : fc.constant(undefined)), {
      minLength: 2,
      maxLength: 3,
    });
  // The machine's own transitions can overrule all others, so few machines have any.
  return fc
    .tuple(state(children(1)), sometimes(25))
    .map(([root, keeps]) => define(keeps ? root : { ...root, transitions: [], any: undefined }, vocabulary));
}

/** The tree of a definition: each node's name, its children, and whether they are regions. */
export function outline(body, name = body.id) {
  const children = Object.entries(body.regions ?? body.states ?? {}).map(([inner, child]) => outline(child, inner));
  return { name, parallel: body.regions !== undefined, children };
}

export function stateNames(definition) {
  const below = ({ children }) => children.flatMap((child) => [child.name, ...below(child)]);
  return below(outline(definition));
}

function define(rootSketch, { declared, logged }) {
  const nodes = [];
  const addNode = (sketch, parent) => {
    const node = { sketch, parent, name: parent ? `s${nodes.length}` : "m" };
    nodes.push(node);
    node.children = sketch.children?.map((child) => addNode(child, node));
    return node;
  };
  const root = addNode(rootSketch, undefined);
  const states = nodes.slice(1);

  const bodyOf = (node) => {
    const { sketch, name, children } = node;
    const body = { invoke: sketch.invoke, behaviour: sketch.behaviour, instant: children ? undefined : sketch.instant };
    for (const list of LISTS) body[list] = defineActions(sketch[list], states);
    if (logged) body.enter = [{ note: `+${name}` }, ...(body.enter ?? [])];
    if (logged) body.exit = [{ note: `-${name}` }, ...(body.exit ?? [])];
    const transitions = sketch.transitions.map((transition) => defineTransition(transition, node, states));
    // Without a timer to the next sibling, most machines would soon come to rest for good.
    if (sketch.onward && isExclusive(node)) {
      const siblings = node.parent.children;
      transitions.push({ to: pick(siblings, siblings.indexOf(node) + 1).name, after: sketch.onward });
    }
    if (transitions.length > 0) body.transitions = transitions;
    if (sketch.any) body.any = [defineTransition(sketch.any, node, states)];
    if (children)
      body[sketch.parallel ? "regions" : "states"] = Object.fromEntries(children.map((one) => [one.name, bodyOf(one)]));
    return body;
  };
  // Through JSON, to drop the keys that are undefined.
  return JSON.parse(JSON.stringify({ id: "m", ...declared, ...bodyOf(root) }));
}

function defineActions(actions, states) {
  return actions?.map((action) => (action.goto === undefined ? action : { goto: pick(states, action.goto).name }));
}

function defineTransition(sketch, source, states) {
  const { move, on, after, cooldown, scores, history, inState } = sketch;
  const made = { on, after, cooldown, do: defineActions(sketch.do, states) };
  if (sketch.isConditional || !(on || after))
    made.when = inState === undefined ? sketch.condition : `in(${pick(states, inState).name})`;

  const target = pick(states, sketch.target);
  if (move === "stay") return made;
  if (move === "best")
    return { ...made, best: { [target.name]: scores[0], [pick(states, sketch.otherTarget).name]: scores[1] } };
  if (move === "draw") return { ...made, to: { [target.name]: 2, [pick(states, sketch.otherTarget).name]: 1 } };
  if ((move === "pop" || move === "revert") && isExclusive(source)) return { ...made, [move]: true };
  if (move === "push" && isExclusive(target) && isWithin(source, target.parent)) return { ...made, push: target.name };
  return { ...made, to: target.name, history, reenter: isWithin(source, target) || sketch.reenter };
}

function isExclusive({ parent }) {
  return parent !== undefined && !parent.sketch.parallel;
}

function isWithin(node, ancestor) {
  return node === ancestor || (node.parent !== undefined && isWithin(node.parent, ancestor));
}
