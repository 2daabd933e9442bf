import assert from "node:assert/strict";
import fc from "fast-check";
import { World } from "tickstate/world";
import { Passage } from "../../../dist/src/world/contact/passage.js";
import { bareWorld, doing, openField } from "../../support/games/bare-world.js";
import { between, choice, forAll, pick, upTo } from "../../support/generated/properties.js";
import { steps } from "../../support/games/small-game.js";

const FIELD = openField(100, 100);
const TEAMS = ["heroes", "monsters", "neutral", "red"];
const KINDS = ["player", "ant", "bat"];
const SIZES = { player: 24, ant: 40, bat: 14 };
const TOUCHES = [{ touch: { other: 0 } }, { touchEnd: { other: 0 } }];

/** Code whose action `note` lists each touch as its feeler, `+` or `-`, and the other. */
function noting(log) {
  const note = (sign) => ({ takes: "number", run: ({ owner }, other) => log.push([owner.ref, sign, other]) });
  return { actions: { began: note("+"), ended: note("-") } };
}
const NOTES = [
  { on: "touch", do: [{ began: "touch.other" }] },
  { on: "touchEnd", do: [{ ended: "touchEnd.other" }] },
];

/** Steps a world, and gives the kind of an entity for each time that the search for contacts looks at one. */
function kindsLookedAt(world, ticks) {
  const { read, skim } = Passage.prototype;
  const kinds = [];
  const spying = (method) =>
    function (pool, id) {
      kinds.push(pool.kind.name);
      return method.call(this, pool, id);
    };
  Object.assign(Passage.prototype, { read: spying(read), skim: spying(skim) });
  try {
    steps(world, ticks);
  } finally {
    Object.assign(Passage.prototype, { read, skim });
  }
  return kinds;
}

describe("Touches", () => {
  const puppet = (name, touches) => ({
    kind: { width: SIZES[name], height: SIZES[name], gravity: 0, touches },
    params: { hp: 1 },
    triggers: [...TOUCHES, { go: { x: 0, y: 0 } }, { side: { name: "" } }, "leave"],
    transitions: [
      ...NOTES,
      { on: "go", do: [{ velocity: { x: "go.x", y: "go.y" } }] },
      { on: "side", do: [{ team: "side.name" }] },
      ...(name === "player" ? [] : [{ on: "leave", do: ["despawn"] }]),
    ],
    states: { idle: {} },
  });
  const speed = fc.oneof(fc.constant(0), between(-200, 200), between(-200, 200), between(-4000, 4000));
  const command = fc.oneof(
    { weight: 4, arbitrary: fc.record({ go: fc.record({ x: speed, y: speed }) }) },
    fc.record({ go: fc.constant({ x: 0, y: 0 }) }),
    fc.record({ side: fc.record({ name: fc.constantFrom(...TEAMS) }) }),
    fc.record({ hp: fc.nat(1) }),
    fc.record({ leave: fc.constant({}) }),
    fc.record({ restore: fc.constant(true) }),
  );
  const groups = fc.uniqueArray(fc.constantFrom("players", "allies", "enemies", ...KINDS, ...TEAMS), { maxLength: 3 });
  const game = fc.record({
    touches: fc.tuple(...KINDS.map(() => fc.option(groups, { nil: undefined }))),
    npcs: upTo(14, fc.record({ kind: fc.constantFrom("ant", "bat"), x: between(60, 260), y: between(60, 260) })),
    // So many that sleep far off change how the world searches.
    sleepers: fc.constantFrom([], ["ant"], ["bat"], ["ant", "bat"]),
    script: upTo(25, fc.record({ who: choice, command, ticks: fc.nat(4) })),
  });

  function wants(groups, feeler, other) {
    const areEnemies = feeler.team !== other.team && ![feeler.team, other.team].includes("neutral");
    const of = [other.kind, other.team, other.kind === "player" && "players", areEnemies && "enemies"];
    return [...of, feeler.team === other.team && "allies"].some((group) => groups.includes(group));
  }

  /** The first and last share of the tick in which two overlap, from where each was before and after it. */
  function overlapOf([a, toA], [b, toB]) {
    const middle = ({ x, y, kind }, axis) => (axis === "x" ? x : y - SIZES[kind] / 2);
    const reach = (SIZES[a.kind] + SIZES[b.kind]) / 2;
    const spans = ["x", "y"].map((axis) => {
      const [from, to] = [middle(a, axis) - middle(b, axis), middle(toA, axis) - middle(toB, axis)];
      if (from === to) return Math.abs(from) < reach ? [-Infinity, Infinity] : [Infinity, -Infinity];
      return [(-reach - from) / (to - from), (reach - from) / (to - from)].sort((one, other) => one - other);
    });
    return [Math.max(spans[0][0], spans[1][0]), Math.min(spans[0][1], spans[1][1])];
  }

  for (const type of ["top", "side"]) {
    it(`begin and end as in a plain model that tries every pair, in the world ${type}`, async () => {
      const seen = { "+": 0, "-": 0 };
      await forAll(fc.noBias(game), 200, ({ touches, npcs, sleepers, script }) => {
        const log = [];
        const far = sleepers.flatMap((kind, row) =>
          Array.from({ length: 150 }, (_, i) => ({ kind, x: 480 + 50 * i, y: 100 + 100 * row })),
        );
        let world = bareWorld({
          world: type,
          rows: [...Array(10).fill("#"), "#"].map((_, row) =>
            row % 10 ? ".".repeat(10) + "#" + ".".repeat(250) : "#".repeat(261),
          ),
          teams: ["heroes", "red"],
          kinds: Object.fromEntries(KINDS.map((name, index) => [name, puppet(name, touches[index])])),
          spawns: [{ kind: "player", x: 160, y: 160 }, ...npcs.map((npc) => ({ ...npc, y: npc.y + 20 })), ...far],
          code: noting(log),
        });
        for (const id of ["ada", "bob"]) world.join(id);
        const ids = [...world.entities()].filter(({ x }) => x < 320).map(({ id }) => id);
        const look = () => ids.flatMap((id) => world.entity(id) ?? []);
        const held = new Set();
        let expected = new Map();

        function step() {
          const before = new Map(look().map((one) => [one.ref, one]));
          world.step([
            ["ada", {}],
            ["bob", {}],
          ]);
          const after = look();
          // A machine hears of a tick's touches in the next.
          for (const { ref, kind } of after) {
            const heard = log.filter(([feeler]) => feeler === ref);
            const due = expected.get(ref) ?? [];
            assert.deepEqual(heard.map(([, sign, other]) => sign + other).sort(), due.map(([event]) => event).sort());
            const times = heard.flatMap(([, sign, other]) => (sign === "+" ? new Map(due).get(`+${other}`) : []));
            if (touches[KINDS.indexOf(kind)])
              assert.ok(times.every((time, i) => i === 0 || time > times[i - 1] - 0.01));
          }
          for (const [, sign] of log.splice(0)) seen[sign]++;
          expected = new Map();
          for (const feeler of after) {
            const groups = touches[KINDS.indexOf(feeler.kind)] ?? (feeler.kind === "player" ? [] : ["players"]);
            const events = [];
            for (const [ref, start] of before) {
              const other = after.find((one) => one.ref === ref);
              const isWanted = other?.hp > 0 && other !== feeler && wants(groups, feeler, other);
              const [first, last] = isWanted ? overlapOf([before.get(feeler.ref), feeler], [start, other]) : [9, 0];
              const key = `${feeler.ref} ${ref}`;
              if (Math.max(first, 0) < Math.min(last, 1) && !held.has(key)) {
                events.push([`+${ref}`, Math.max(first, 0)]);
                held.add(key);
              }
              if (!(first < 1 && last > 1) && held.delete(key)) events.push([`-${ref}`]);
            }
            expected.set(feeler.ref, events);
          }
        }

        for (const { who, command, ticks } of script) {
          const { id } = pick(look(), who);
          const [[name, value]] = Object.entries(command);
          if (name === "restore") world = World.restore(world.rules, world.save());
          else if (name === "hp") world.set(id, "hp", value);
          else world.fire(id, name, value);
          for (let tick = 0; tick < ticks; tick++) step();
        }
      });
      assert.ok(seen["+"] > 300 && seen["-"] > 200, JSON.stringify(seen));
    });
  }

  const feeler = (touches, more) => doing({}, { kind: { touches }, triggers: TOUCHES, transitions: NOTES, ...more });

  it("look at no trap that has nothing moving near it", () => {
    const traps = Array.from({ length: 2000 }, (_, i) => ({
      kind: "trap",
      x: 50 + 60 * (i % 50),
      y: 500 + 60 * Math.floor(i / 50),
    }));
    const log = [];
    const world = bareWorld({
      rows: FIELD,
      kinds: { player: doing({}), trap: feeler(["monsters"]), boar: doing({ enter: [{ walk: 60 }] }) },
      spawns: [{ kind: "player", x: 20, y: 30 }, { kind: "boar", x: 20, y: 100 }, ...traps],
      code: noting(log),
    });
    steps(world, 40);
    assert.deepEqual([[...new Set(kindsLookedAt(world, 30))], log], [["boar"], []]);
  });

  it("cost a heap that is shot at by another no more than a few dozen looks each", () => {
    const shoots = { enter: [{ shoot: { kind: "bolt", angle: 0, speed: 9000 } }] };
    const heapOf = (kind, x) => Array.from({ length: 1000 }, (_, i) => ({ kind, x: x + (i % 20), y: 480 + (i % 7) }));
    const log = [];
    const world = bareWorld({
      rows: FIELD,
      kinds: { player: doing({}), gun: doing(shoots), boar: doing({}), bolt: feeler(["boar"]) },
      spawns: [{ kind: "player", x: 20, y: 30 }, ...heapOf("gun", 300), ...heapOf("boar", 530)],
      code: noting(log),
    });
    assert.ok(kindsLookedAt(world, 3).length < 3 * 1000 * 80);
    assert.equal(new Set(log.map(([ref]) => ref)).size, 1000);
  });

  it("reach all of a crowd on one trap, and are bounded and logged when all of a crowd feel each other", () => {
    const crowdOn = (boar) => {
      const [log, warnings] = [[], []];
      const boars = Array(3000).fill({ kind: "boar", x: 500, y: 500 });
      const world = bareWorld({
        rows: FIELD,
        kinds: { player: doing({}), trap: feeler(["boar"]), boar },
        spawns: [{ kind: "player", x: 20, y: 30 }, { kind: "trap", x: 500, y: 500 }, ...boars],
        code: noting(log),
        options: { onWarning: (message) => warnings.push(message) },
      });
      steps(world, 4);
      return { log, warnings };
    };
    const quiet = crowdOn(doing({}));
    assert.deepEqual([quiet.log.length, quiet.warnings], [3000, []]);
    const { log, warnings } = crowdOn(feeler(["allies"]));
    assert.ok(log.length <= 20_000 + 8 * 3000);
    assert.equal(new Set(log.map(([ref]) => ref)).size, 3001);
    assert.match(warnings[0], /20000 contacts.* no further touch/);
  });

  it("end in the tick in which a blow kills a sleeper, however many traps there are", () => {
    const log = [];
    const traps = Array.from({ length: 50 }, (_, i) => ({ kind: "trap", x: 50 + 60 * i, y: 500 }));
    const curse = { on: "fire", do: [{ hurt: { to: "boar", damage: 1 } }] };
    const world = bareWorld({
      rows: FIELD,
      kinds: {
        player: doing({ transitions: [curse] }, { triggers: ["fire"] }),
        trap: feeler(["boar"]),
        boar: doing({}, { params: { hp: 1 } }),
      },
      spawns: [{ kind: "player", x: 20, y: 30 }, { kind: "boar", x: 50, y: 500 }, ...traps],
      code: noting(log),
    });
    world.join("ada");
    steps(steps(steps(world, 40), 1, [["ada", { buttons: 2 }]]), 1);
    assert.deepEqual(log, [
      [2, "+", 1],
      [2, "-", 1],
    ]);
  });

  it("start afresh for a player in a new round", () => {
    const log = [];
    const world = bareWorld({
      rows: FIELD,
      kinds: {
        player: feeler(["players", "boar"]),
        boar: doing({}),
        match: doing(
          { transitions: [{ on: "again", do: ["reset"] }] },
          { kind: { role: "match" }, triggers: ["again"] },
        ),
      },
      spawns: ["player", "boar"].map((kind) => ({ kind, x: 100, y: 100 })),
      code: noting(log),
    });
    for (const id of ["ada", "ben"]) world.join(id);
    steps(world, 3, [["ada", {}]]).fire("match", "again");
    steps(world, 1);
    log.length = 0;
    steps(world, 3, [["ada", {}]]);
    assert.deepEqual(log, [
      [2, "+", 3],
      [2, "+", 4],
    ]);
  });

  it("meet nothing on the way as a player joins at a place, and end as it travels", () => {
    const log = [];
    const world = bareWorld({
      rows: FIELD,
      kinds: { player: doing({ physics: [{ move: 3000 }] }), trap: feeler(["players"]) },
      places: [{ name: "gate", x: 900, y: 100 }],
      spawns: [{ kind: "player", x: 100, y: 100 }, ...[500, 950, 1100].map((x) => ({ kind: "trap", x, y: 100 }))],
      code: noting(log),
    });
    world.join("ada", { at: "gate" });
    steps(steps(world, 2, [["ada", { moveX: 1 }]]), 2).leave("ada", { map: "cave" });
    steps(world, 2);
    assert.deepEqual(log, [
      [2, "+", 4],
      [2, "-", 4],
      [3, "+", 4],
      [3, "-", 4],
    ]);
  });

  it("count being against a solid one", () => {
    const log = [];
    const world = bareWorld({
      rows: FIELD,
      kinds: {
        player: doing({}),
        door: feeler(["boar"], { params: { solid: true } }),
        boar: feeler(["door"], { enter: [{ walk: 300 }] }),
      },
      spawns: [
        { kind: "player", x: 20, y: 30 },
        { kind: "door", x: 208, y: 128 },
        { kind: "boar", x: 100, y: 128 },
      ],
      code: noting(log),
    });
    steps(world, 30);
    assert.deepEqual(log, [
      [1, "+", 2],
      [2, "+", 1],
    ]);
  });
});
