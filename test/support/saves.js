import assert from "node:assert/strict";
import { World } from "tickstate/world";
import { hashWorld } from "../../dist/src/world/save/hash.js";
import { pack, seal } from "../../dist/src/world/save/format.js";
import { readSave } from "../../dist/src/world/save/read.js";
import { seeded } from "./generated/random.js";

export function finish(work) {
  for (;;) {
    const { done, value } = work.next();
    if (done) return value;
  }
}

/** A save with its contents edited, and a checksum that fits. */
export function rewrite(bytes, edit) {
  const saved = finish(readSave(bytes));
  edit(saved);
  return finish(seal(pack(saved)));
}

export const poolsIn = (saved) => [...saved.kinds, ...saved.players].map(({ pool }) => pool);

const TASKS_END_EVERY = 16;

/** A world whose tasks all end, with no result, at every 16th tick. */
function hosted(create) {
  const jobs = [];
  const world = create({ onFault() {}, takeJob: (job) => jobs.push(job) });
  const endTasks = () => {
    if (world.tick % TASKS_END_EVERY !== 0) return;
    for (const { ref, state, signal } of jobs.splice(0)) if (!signal.aborted) world.finishTask(ref, state, {});
  };
  return { world, endTasks };
}

/**
 * Does `script`, a list of functions of a world. After every `every` of them it restores a copy from a save, changed by
 * `edit`, and the copy must keep the world's hash until the next.
 */
export function assertSameFuture({ rules, options, script }, every, edit) {
  const original = hosted((hooks) => new World(rules, { ...options, ...hooks }));
  let copy;
  script.forEach((act, index) => {
    if (index % every === 0) {
      const bytes = original.world.save();
      copy = hosted((hooks) => World.restore(original.world.rules, edit ? rewrite(bytes, edit) : bytes, hooks));
    }
    for (const { world, endTasks } of [original, copy]) {
      act(world);
      endTasks();
    }
    assert.equal(hashWorld(copy.world), hashWorld(original.world), `It differs in tick ${original.world.tick}.`);
  });
  return original.world;
}

function shuffled(items, random) {
  const keyed = items.map((item) => [random(), item]);
  return keyed.sort(([a], [b]) => a - b).map(([, item]) => item);
}

const upTo = (count) => Array.from({ length: count }, (_, index) => index);

/** Edits a save into the one that a release with other layouts would have written of the same world. */
export function layOutAgain(saved) {
  const random = seeded(saved.tick);
  for (const kind of saved.kinds) {
    const pools = [kind, ...saved.players.filter((player) => player.kind === kind.name)].map(({ pool }) => pool);
    const { legend, convert } = otherRows(kind.legend, random);
    for (const { machines } of pools) machines.rows = convert(machines.rows);
    kind.legend = legend;
  }
  layOutBodies(saved, random);
  saved.kinds = shuffled(saved.kinds, random);
}

/** Everything gets four words of its own in a random order, with nothing packed, and states get other indexes. */
function otherRows(old, random) {
  const count = 1 + old.params.length + 2 * old.triggers.length + old.cooldowns.length + 8 * old.states.length;
  const places = shuffled(upTo(count), random).map((place) => 4 * place);
  const take = () => places.pop();
  const order = [0, ...shuffled(upTo(old.states.length).slice(1), random)];
  const moveLink = (at) => (at < 0 ? -1 : 2 * take());
  const legend = {
    rowWords: 4 * count,
    draws: take(),
    params: old.params.map(({ name, boolean }) => ({ name, boolean, at: take() })),
    triggers: old.triggers.map((trigger) => ({ ...trigger, at: [take(), take()] })),
    cooldowns: old.cooldowns.map((cooldown) => ({ ...cooldown, at: take() })),
    unfired: 0x7fffffff,
    states: order.map((index) => {
      const state = old.states[index];
      const [previous, history, stack] = [state.previous, state.history, state.stack].map(moveLink);
      return { ...state, at: take(), enteredAt: take(), previous, history, stack };
    }),
    stackDepth: old.stackDepth,
  };
  const linksOf = (words) => new Uint16Array(words.buffer, words.byteOffset, 2 * words.length);
  const convertRow = (from, to) => {
    const tick = (at) => (from[at] === old.unfired ? legend.unfired : from[at]);
    const bits = (at, count = old.linkBits) => (from[Math.floor(at / 32)] >>> (at % 32)) % 2 ** count;
    const number = ({ at, bit }) =>
      bit === undefined ? from.subarray(at, at + 2) : new Int32Array(Float64Array.of(bits(bit, 1)).buffer);
    to[legend.draws] = from[old.draws];
    old.params.forEach((param, i) => to.set(number(param), legend.params[i].at));
    old.triggers.forEach(({ at }, i) => at.forEach((word, n) => (to[legend.triggers[i].at[n]] = tick(word))));
    old.cooldowns.forEach(({ at }, i) => (to[legend.cooldowns[i].at] = tick(at)));
    legend.states.forEach((state, index) => {
      const was = old.states[order[index]];
      to[state.at] = bits(was.at) === order[index] ? index : 0;
      to[state.enteredAt] = from[was.enteredAt];
      for (const [link, length] of Object.entries({ previous: 1, history: 1, stack: old.stackDepth })) {
        for (let i = 0; was[link] >= 0 && i < length; i++)
          linksOf(to)[state[link] + i] = order.indexOf(bits(was[link] + i * old.linkBits));
      }
    });
  };
  const convert = (rows) => {
    const instances = rows.length / old.rowWords;
    const converted = new Int32Array(instances * legend.rowWords);
    for (const id of upTo(instances))
      convertRow(rows.subarray(id * old.rowWords), converted.subarray(id * legend.rowWords));
    return converted;
  };
  return { legend, convert };
}

/** Half of the fields go in the row, a word each, and the rest in columns. */
function layOutBodies(saved, random) {
  const old = saved.bodyLegend;
  const noGoal = 0x7fffffff;
  const used = poolsIn(saved).flatMap(({ bodies }) => Object.keys(bodies.columns));
  const names = shuffled([...new Set([...old.fields.map(([name]) => name), ...used])], random);
  const inRow = names.splice(0, names.length >> 1);
  for (const pool of poolsIn(saved)) {
    const { rows, columns } = pool.bodies;
    const view = new DataView(rows.buffer, rows.byteOffset, rows.byteLength);
    const read = (name, id) => {
      const [, bytes, at] = old.fields.find(([field]) => field === name) ?? [];
      const value = bytes ? view[`getInt${8 * bytes}`](id * old.rowBytes + at * bytes, true) : columns[name]?.[id];
      return name === "goalX" && value === old.noGoal ? noGoal : (value ?? 0);
    };
    const ids = upTo(pool.awake.length);
    pool.bodies = {
      rows: Int32Array.from(ids.flatMap((id) => inRow.map((name) => read(name, id)))),
      columns: Object.fromEntries(names.map((name) => [name, Int32Array.from(ids, (id) => read(name, id))])),
    };
  }
  saved.bodyLegend = { rowBytes: 4 * inRow.length, fields: inRow.map((name, at) => [name, 4, at]), noGoal };
}
