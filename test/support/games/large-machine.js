const NAMES = [
  "patrol",
  "見張りの交代を待っている状態",
  "في انتظار تبديل الحراسة",
  "👩‍🚀🔥 burning",
  "W".repeat(60),
  "rest",
];

/** A machine of `size` states, nested `depth` deep, with names in several scripts and arrows across all levels. */
export function largeMachine(size, depth) {
  const root = { id: "large", params: { go: 0 }, states: {} };
  const groups = [{ body: root, level: 0 }];
  const all = [];
  for (let index = 0; index < size; index++) {
    const parent = index < depth ? groups.at(-1) : groups[(index * 7) % groups.length];
    const name = `${index % 5 === 4 ? NAMES[index % NAMES.length] : "state"} ${index}`;
    const state = { name, body: { transitions: [] }, level: parent.level + 1, parent };
    (parent.body.states ??= {})[name] = state.body;
    if (state.level < depth && (index < depth || index % 6 === 0)) groups.push(state);
    all.push(state);
  }
  all.forEach(({ name, body, parent }, index) => {
    const siblings = Object.keys(parent.body.states);
    const next = siblings[(siblings.indexOf(name) + 1) % siblings.length];
    if (next !== name) body.transitions.push({ to: next, when: `go == ${index + 1}` });
    if (index % 4 === 3) body.transitions.push({ to: all[(index * 31) % size].name, when: "go < 0", reenter: true });
  });
  return root;
}
