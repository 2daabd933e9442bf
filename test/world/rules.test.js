import assert from "node:assert/strict";
import { angleOf, vectorOf } from "../../dist/src/world/spatial/angles.js";
import { steps } from "../support/games/small-game.js";
import { WALKER, at, create, doing, idle, joined, on, right } from "./flat-world.js";

describe("Angles", () => {
  it("are within half a degree of the true ones, both ways", () => {
    for (let degrees = 0; degrees < 360; degrees++) {
      const { x, y } = vectorOf(degrees, 5000);
      assert.ok(
        Math.hypot(x - 5000 * Math.cos((degrees * Math.PI) / 180), y - 5000 * Math.sin((degrees * Math.PI) / 180)) < 1,
      );
      assert.equal(angleOf(x, y), degrees);
    }
  });
});

describe("Players", () => {
  it("join the smallest team, start at its spawn, and may be given a class, name and params", () => {
    const players = { knight: WALKER, mage: idle({ params: { gold: 0 } }) };
    const world = joined({ players, teams: ["red", "blue"], spawns: [at("blue", 900)] }, "a", "b");
    world.join("c", { kind: "mage", name: "Ada", team: "blue", params: { gold: 5 } });
    world.join("d");
    const rows = [...world.entities()].map(({ name, kind, team, x, params }) => [name, kind, team, x, params.gold]);
    assert.deepEqual(rows, [
      ["a", "knight", "red", 100, undefined],
      ["b", "knight", "blue", 900, undefined],
      ["Ada", "mage", "blue", 900, 5],
      ["d", "knight", "red", 100, undefined],
    ]);
    assert.throws(() => world.join("e", { kind: "mgae" }), /Did you mean "mage"/);
    assert.throws(() => world.join("e", { params: { gold: 1 } }), /knight has no param "gold"/);
    assert.equal(world.entity("e"), undefined);
  });

  it("of two teams who kill each other both die, and each learns of both blows", () => {
    const transitions = [
      { on: "hit", do: [{ set: { by: "hit.source", lost: "hit.damage" } }] },
      { on: "landed", when: "landed.killed", do: [{ set: { slew: "landed.victim" } }] },
      { on: "go", do: [{ strike: { damage: 99, reach: 50, around: true } }] },
    ];
    const triggers = ["go", { hit: { source: 0, damage: 0 } }, { landed: { victim: 0, killed: false } }];
    const player = { params: { hp: 10, by: 0, lost: 0, slew: 0 }, triggers, states: { idle: { transitions } } };
    const world = joined({ players: { player }, teams: ["red", "blue"] }, "a", "b");
    for (const name of ["a", "b"]) world.fire(name, "go");
    steps(world, 2, [
      ["a", {}],
      ["b", {}],
    ]);
    assert.deepEqual(
      [...world.entities()].map(({ params }) => params),
      [
        { hp: 0, by: 2, lost: 10, slew: 2 },
        { hp: 0, by: 1, lost: 10, slew: 1 },
      ],
    );
  });
});

describe("Teams of NPCs", () => {
  const hunter = (kind) =>
    idle({
      params: { hp: 9, target: 0, targetX: 0 },
      triggers: ["turncoat"],
      any: [{ on: "turncoat", do: [{ team: "heroes" }] }],
      kind,
    });

  it("target each other, never a friend or a neutral, and follow a change of team", () => {
    const npcs = { wolf: hunter({ team: "heroes" }), orc: hunter(), cow: hunter({ team: "neutral" }) };
    const world = create({ npcs, spawns: [at("wolf", 700), at("orc", 800), at("orc", 830), at("cow", 810)] });
    const targets = () => [...steps(world, 2).entities()].map(({ params }) => [params.target, params.targetX]);
    assert.deepEqual(targets(), [
      [2, 100],
      [1, -100],
      [1, -130],
      [0, 0],
    ]);
    world.fire("orc-0", "turncoat");
    assert.deepEqual(targets(), [
      [3, 130],
      [3, 30],
      [2, -30],
      [0, 0],
    ]);
  });

  it("keep a target that they are given at any range, until it dies", () => {
    const orc = on("hit", [{ setTarget: "hit.source" }], { params: { target: 0 }, triggers: [{ hit: { source: 0 } }] });
    const world = joined({ npcs: { orc }, spawns: [at("orc", 1200)] }, "ada");
    world.fire("orc-0", "hit", { source: 2 });
    assert.equal(steps(world, 5).entity("orc-0").params.target, 2);
    world.set("ada", "hp", 0);
    assert.equal(steps(world, 1).entity("orc-0").params.target, 0);
  });
});

describe("A solid entity", () => {
  const door = {
    params: { solid: true },
    triggers: ["use"],
    kind: { team: "neutral" },
    ...on("use", [{ set: { solid: "not solid" } }]),
  };

  it("stops players, sleepers, shots and sight until it opens, and lets out whoever is inside", () => {
    const orc = doing([{ walk: -40 }, "turn", { walk: 40 }], { params: { targetVisible: false } });
    const world = joined({ npcs: { door, orc }, spawns: [at("door", 304), at("orc", 500)] }, "ada");
    const seen = () => [world.entity("ada").x, world.entity("orc-0").x, world.entity("orc-0").params.targetVisible];
    steps(world, 150, right);
    assert.deepEqual(seen(), [276, 332, false]);
    world.fire("door-0", "use");
    steps(world, 4, right);
    assert.deepEqual(seen(), [306, 332, true]);
    world.fire("door-0", "use");
    assert.equal(steps(world, 10, right).entity("ada").x, 406);
    assert.equal(steps(world, 20, [["ada", { moveX: -1 }]]).entity("ada").x, 332);
  });

  it("that shuts with many others shares their search for sleepers", () => {
    const world = create({
      npcs: { crate: idle({ params: { solid: true } }) },
      spawns: Array(50).fill(at("crate", 600)),
    });
    const { grid } = world.npcs;
    const search = grid.search.bind(grid);
    let searches = 0;
    grid.search = (...args) => (searches++, search(...args));
    assert.equal(steps(world, 1).context.space.blocks.all().length, 50);
    assert.equal(searches, 1);
  });

  it("that shuts in a sleeper's way stops it", () => {
    const world = create({
      npcs: { door, orc: doing([{ walk: 100 }]) },
      spawns: [at("door", 304, { params: { solid: false } }), at("orc", 200)],
    });
    steps(world, 5).fire("door-0", "use");
    assert.equal(steps(world, 60).entity("orc-0").x, 276);
  });
});

describe("Entities", () => {
  it("are touched once for each time that a player comes, and can send it something", () => {
    const potion = on("touch", [{ send: { to: "touch.other", trigger: "heal", with: { amount: 5 } } }], {
      triggers: [{ touch: { other: 0 } }],
    });
    const player = {
      ...WALKER,
      triggers: [{ heal: { amount: 0 } }],
      any: [{ on: "heal", do: [{ set: { hp: "hp + heal.amount" } }] }],
    };
    const world = joined({ players: { player }, npcs: { potion }, spawns: [at("potion", 200)] }, "ada");
    assert.equal(steps(world, 20, right).entity("ada").hp, 105);
    assert.equal(steps(world, 20, [["ada", { moveX: -1 }]]).entity("ada").hp, 110);
  });

  it("send to a kind, a team and named spawns", () => {
    const sends = [
      ["orc", 1],
      ["monsters", 10],
      ["north", 100],
    ].map(([to, n]) => ({ send: { to, trigger: "add", with: { n } } }));
    const orc = on("add", [{ set: { sum: "sum + add.n" } }], { params: { sum: 0 }, triggers: [{ add: { n: 0 } }] });
    const world = create({
      npcs: { orc, imp: orc },
      match: doing(sends),
      spawns: [at("orc", 99), at("imp", 99, { name: "north" })],
    });
    assert.deepEqual(
      [...steps(world, 2).entities()].map(({ params }) => params.sum),
      [11, 110],
    );
  });

  it("spawn others that know their spawner and draw afresh, up to the room's limit", () => {
    const warnings = [];
    const imp = doing([{ set: { luck: "random(1, 99999)" } }], {
      params: { spawner: 0, luck: 0, power: 0 },
      triggers: ["die"],
      any: [{ on: "die", do: ["despawn"] }],
    });
    const witch = on("go", [{ spawn: { kind: "imp", count: 2, dx: 30, params: { power: "2 * 3" } } }], {
      triggers: ["go"],
    });
    const world = create({
      npcs: { witch, imp },
      spawns: [at("witch", 99)],
      maxSpawned: 3,
      options: { onWarning: (text) => warnings.push(text) },
    });
    const fire = (name, trigger) => (world.fire(name, trigger), steps(world, 2));
    const first = fire("witch-0", "go").entity("imp-0");
    assert.deepEqual([first.x, first.params.spawner, first.params.power], [129, 1, 6]);
    assert.equal(fire("witch-0", "go").npcCount, 3);
    assert.match(warnings.join(), /No "imp" was spawned: .* limit of 4/);
    fire("imp-0", "die");
    assert.notEqual(fire("witch-0", "go").entity("imp-0").params.luck, first.params.luck);
  });

  it("that send without end meet a limit", () => {
    const warnings = [];
    const echo = { send: { to: "imp", trigger: "ping" } };
    const imp = {
      triggers: [{ ping: {} }],
      states: { idle: { enter: [echo], transitions: [{ on: "ping", do: [echo] }] } },
    };
    const world = create({
      npcs: { imp },
      spawns: Array(20).fill(at("imp", 99)),
      options: { onWarning: (text) => warnings.push(text) },
    });
    steps(world, 8);
    const waiting = world
      .find("imp-0")
      .population.snapshot()
      .instances.flatMap(({ firings }) => firings);
    assert.equal(waiting.length, 10040);
    assert.match(warnings[0], /more than 10040 in one tick/);
  });

  it("that send lists or maps meet that limit by their size, and reach all or nobody", () => {
    const numbers = Array(1000).fill(1);
    for (const [news, value] of [
      [{ list: "number" }, numbers],
      [{ map: "number" }, Object.fromEntries(numbers.map((one, index) => [`k${index}`, one]))],
      [{ list: { a: 0, b: 0 } }, Array(500).fill({ a: 1, b: 1 })],
    ]) {
      const warnings = [];
      const tell = { send: { to: "imp", trigger: "ping", with: { news: "news" } } };
      const crier = on("go", [tell, tell, tell], { triggers: ["go"], params: { news: { ...news, initial: value } } });
      const imp = on("ping", [{ set: { heard: "heard + 1" } }], {
        triggers: [{ ping: { news } }],
        params: { heard: 0 },
      });
      const world = create({
        npcs: { crier, imp },
        spawns: [at("crier", 99), ...Array(400).fill(at("imp", 99))],
        options: { onWarning: (text) => warnings.push(text) },
      });
      world.fire("crier-0", "go");
      steps(world, 6);
      assert.deepEqual(
        ["imp-0", "imp-399"].map((id) => world.entity(id).params.heard),
        [2, 2],
      );
      assert.match(warnings.join(), /more than 10802 in one tick.* so 1 actions did nothing/);
    }
  });

  it("that strike at each blow they land meet a limit, and the match is still heard", () => {
    const warnings = [];
    const blow = { strike: { damage: 0, reach: 50, around: true } };
    const wolf = {
      kind: { team: "heroes" },
      triggers: [{ landed: { victim: 0 } }],
      states: { idle: { enter: [blow], transitions: [{ on: "landed", do: [blow] }] } },
    };
    const world = create({
      npcs: { wolf, post: idle({ params: { hp: 5 } }) },
      spawns: [at("wolf", 500), at("post", 500), at("post", 505)],
      options: { onWarning: (text) => warnings.push(text) },
    });
    steps(world, 15);
    assert.equal(world.find("wolf-0").population.snapshot().instances[0].firings.length, 2 * 10006);
    assert.match(warnings[0], /more than 10006 in one tick/);

    const volley = Array(101).fill({ shoot: { damage: 1, speed: 1, range: 100 } });
    const crowded = create({
      npcs: { archer: doing(volley) },
      spawns: Array(200).fill(at("archer", 500)),
      match: doing([]),
    });
    steps(crowded, 1).matchMachine.pool.ownerOf(0).spawn({ kind: "archer", dx: 500, dy: 256 });
    assert.equal(crowded.effects.shots.length, 10400);
    assert.equal(steps(crowded, 1).npcCount, 201);
  });

  it("list a group once for many sends, and again after a spawn", () => {
    const ping = { send: { to: "imp", trigger: "ping" } };
    const imp = on("ping", [{ set: { heard: "heard + 1" } }], { params: { heard: 0 }, triggers: [{ ping: { n: 0 } }] });
    const match = doing([ping, ping, ping, { spawn: { kind: "imp", dx: 500, dy: 256 } }, ping]);
    const world = create({ npcs: { imp }, match, spawns: [at("imp", 99)] });
    const { pool } = world.find("imp-0");
    const ids = pool.ids.bind(pool);
    let listings = 0;
    pool.ids = () => (listings++, ids());
    steps(world, 2);
    assert.equal(listings, 2);
    assert.deepEqual([world.entity("imp-0").params.heard, world.entity("imp-1").params.heard], [4, 1]);
  });

  it("that all alert each other meet a limit", () => {
    const warnings = [];
    const world = create({
      npcs: { goose: doing([{ alert: { trigger: "honk", radius: 50 } }], { triggers: ["honk"] }) },
      spawns: Array(500).fill(at("goose", 500)),
      options: { onWarning: (text) => warnings.push(text) },
    });
    steps(world, 1);
    assert.match(warnings.join(), /more than 110000 bodies, so 280 actions did nothing/);
  });

  it("that fly chase through the air, and sleep on a straight way", () => {
    const bat = {
      kind: { gravity: 0 },
      ...doing([]),
      any: [{ when: "hasTarget and arrived and distance > 0", do: [{ chase: 100 }] }],
      params: { hasTarget: false, arrived: true, distance: 0 },
    };
    const world = joined({ npcs: { bat }, spawns: [{ kind: "bat", x: 340, y: 76 }] }, "ada");
    let stepped = 0;
    world.find("bat-0").watch(true);
    world.onChange = () => stepped++;
    const place = ({ x, y }) => [x, y];
    assert.deepEqual(place(steps(world, 45).entity("bat-0")), [220, 166]);
    assert.ok(stepped < 6, String(stepped));
    assert.deepEqual(place(steps(world, 50).entity("bat-0")), [100, 256]);
  });

  it("are not hit while immune, are knocked back without turning, and respawn where they last made their home", () => {
    const actions = {
      ward: [{ set: { immune: true } }],
      knock: [{ velocity: { angle: 180, speed: 300 } }],
      warp: [{ teleport: "camp" }, "setHome"],
      back: ["respawn"],
    };
    const any = Object.entries(actions).map(([on, actions]) => ({ on, do: actions }));
    const player = idle({ params: { hp: 9, immune: false }, triggers: Object.keys(actions), any });
    const orc = on("go", [{ strike: { damage: 1, reach: 99, around: true } }], { triggers: ["go"] });
    const world = joined(
      { players: { player }, npcs: { orc }, spawns: [at("orc", 110)], places: [{ name: "camp", x: 900, y: 260 }] },
      "ada",
    );
    const after = (name, trigger) => (world.fire(name, trigger), steps(world, 2, [["ada", {}]]).entity("ada"));
    assert.equal(after("orc-0", "go").hp, 8);
    after("ada", "ward");
    assert.equal(after("orc-0", "go").hp, 8);
    assert.deepEqual(
      [after("ada", "warp").x, after("ada", "knock").x, world.entity("ada").facing, after("ada", "back").x],
      [900, 880, 1, 900],
    );
  });

  it("list those near them, nearest first", () => {
    let seen;
    const look = ({ owner }) =>
      void (seen = owner.near(200, "monsters").map((one) => [one.x, one.get("hp"), one.in("idle")]));
    const player = on("go", ["look"], { triggers: ["go"] });
    const world = joined(
      {
        players: { player },
        npcs: { orc: idle({ params: { hp: 3 } }) },
        spawns: [250, 301, 120].map((x) => at("orc", x)),
        code: { actions: { look } },
      },
      "ada",
    );
    world.fire("ada", "go");
    world.step([["ada", {}]]);
    assert.deepEqual(seen, [
      [120, 3, true],
      [250, 3, true],
    ]);
  });
});
