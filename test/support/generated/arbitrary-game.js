import fc from "fast-check";
import { arbitraryMachine } from "./arbitrary-machine.js";
import { arbitraryMap, clearSpots } from "./arbitrary-map.js";
import { between, choice, pick, sometimes, upTo } from "./properties.js";

/*
 * A case is plain data: a game, a seed, and a script of what happens to it. play-game.js plays one.
 * To cover a new action, sense or trigger, add it to a table here. A new command also needs an entry there.
 */

const KIND_NAMES = ["player", "ant", "bat", "cat"];
const BUTTONS = ["cancel", "jump", "fire"];
const TRIGGERS = ["hit", "alarm", "jump", "touch", "touchEnd", "hitWall", "landed", "say", "exchanged"];
const TEAMS = ["heroes", "monsters", "neutral", "red"];
const TUNING = { pace: 90, sight: 120, wait: 0.3 };

/** The params that the world writes, with conditions that read them. */
const SENSES = [
  [{ hp: 20 }, ["hp <= 0", "hp < 15", "hp > 0"]],
  [{ grounded: true, airTime: 0 }, ["grounded", "not grounded", "airTime > 0.2"]],
  [{ wallAhead: false }, ["wallAhead", "not wallAhead"]],
  [{ ledgeAhead: false }, ["ledgeAhead"]],
  [{ arrived: true }, ["arrived", "not arrived"]],
  [{ homeDistance: 0 }, ["homeDistance > 15", "homeDistance > 40", "homeDistance > sight", "homeDistance < 10"]],
  [{ hasTarget: false, distance: 9999 }, ["hasTarget", "not hasTarget", "distance < sight", "distance > 60"]],
  [{ targetAhead: false }, ["targetAhead", "not targetAhead"]],
  [{ moveX: 0, fire: false }, ["moveX != 0", "fire"]],
  [{ target: 0, targetX: 0, targetY: 0 }, ["target > 2", "targetX > 30", "targetY < -20"]],
  [{ targetVisible: false }, ["targetVisible", "not targetVisible"]],
  [{ fallSpeed: 0 }, ["fallSpeed > 0", "fallSpeed < -50", "fallSpeed == 0"]],
  [{ ref: 0, spawner: 0 }, ["ref % 2 == 0", "spawner > 0"]],
  [{ solid: false, immune: false }, ["solid", "immune"]],
];

/** Text, lists and maps, each with who is sent it. */
const DATA = {
  word: ["axe", "view"],
  deck: [{ list: "number", initial: [1, 2, 3], max: 5 }, "owner"],
  bag: [{ map: "number", initial: { axe: 2 }, max: 2 }, "view"],
  threat: [{ map: "number", key: "number" }, "owner"],
  log: [{ list: { who: "", n: 0 }, last: 3 }, "view"],
};
const TABLES = {
  items: {
    key: "id",
    keys: ["axe", "bow"],
    columns: [{ name: "price", type: "number", values: [3, 1] }],
    isPublic: true,
  },
  levels: {
    key: "level",
    keys: [0, 1, 2],
    columns: [{ name: "prize", type: "text", values: ["bow", "axe", "__proto__"] }],
    isPublic: false,
  },
};

/** Conditions on those, on tables and on others. */
const READINGS = [
  "size(deck) > 3",
  "bag[word] > 1 or items[word].price == 1",
  "levels[count].prize == word",
  "target.hp < 20",
  "not (hit.source.count > 0)",
  "in(spawner.s1) or spawner.team == 'red'",
  "in(players[0].s1)",
  "players[0].x > self.x",
  "size(enemies) > 2",
  "sum(allies, a => a.count + a.bag.axe) % 2 == 1",
  "size(filter(ant, a => a.homeDistance > 15 or a.target > 0)) > 0",
  "lowest(near(120), e => e.hp).word == 'axe'",
  "highest(threat, r => threat[r]).hp < 20",
  "sees(target) or sees(players[0])",
  "distanceTo(camp) > 60 and angleTo(hit.source) > 90",
  "not connected(players[0]) or not connected()",
];
const CHANGES = [
  { add: { deck: "random(0, 3)" } },
  { remove: { deck: "deck[0]" } },
  { set: { deck: "shuffle(deck)", count: "deck[1]" } },
  { set: { word: "draw(levels, l => l + 1) > 0 ? levels[count].prize : 'bow'" } },
  { set: { "bag[word]": "bag[word] + 1" } },
  { set: { "threat[hit.source]": "threat[hit.source] + hit.damage" } },
  { set: { count: "size(near(200, enemies)) + target.y % 2" } },
  { add: { log: { who: "target.name + self.kind + say.text", n: "size(target.deck)" } } },
  { set: { "log[0].n": "count" } },
  { set: { count: "(count * 3 + touch.other + touchEnd.other + hitWall.angle) % 7" } },
  { clear: ["threat", "log"] },
  { send: { to: "near(150, allies)", trigger: "say", with: { text: "word" } } },
  { exchange: { with: "players[0]", give: { "bag[word]": 1 }, take: { count: 1 } } },
  { exchange: { with: "draw(allies)", take: { "bag.axe": 1 } } },
];

const trigger = fc.constantFrom(...TRIGGERS);
const speed = fc.constantFrom("pace", 7, 60, 155, 400, 2500, -80);
const factor = fc.constantFrom(0.5, 0.5, 0.01, 0, 3);
const damage = fc.constantFrom(4, 25);
const effect = sometimes(30, trigger);
const tuning = { name: fc.constantFrom(...Object.keys(TUNING)), value: fc.constantFrom(0, 0.2, 1, 50, 300) };

const ref = fc.constantFrom("target", "hit.source", "spawner", 1, 3);
const place = fc.oneof(ref, fc.constant("camp"));
const npcKind = fc.constantFrom(...KIND_NAMES.slice(1));
const group = fc.constantFrom("players", ...KIND_NAMES, ...TEAMS);
const angle = sometimes(50, fc.oneof(fc.nat(359), fc.constant("toTarget")));
const offset = fc.constantFrom(0, 40, -300);

/** Each action's weight and argument. The last few are the game's own code, which is in play-game.js. */
const ACTIONS = {
  stop: [1],
  turn: [3],
  faceTarget: [1],
  respawn: [1],
  walk: [8, speed],
  move: [2, speed],
  brake: [1, fc.constantFrom(200, 3000)],
  jump: [3, fc.constantFrom(250, 600, 30, -400, 5000)],
  patrol: [3, speed],
  goHome: [1, speed],
  goToCall: [1, speed],
  chase: [2, speed],
  flee: [1, speed],
  follow: [2, speed],
  moveTo: [4, fc.oneof(fc.record({ x: between(-50, 1300), y: between(0, 300), speed }), fc.record({ place, speed }))],
  strike: [
    3,
    fc.record({ damage, reach: fc.constantFrom(30, 300), around: fc.boolean(), through: fc.boolean(), effect, angle }),
  ],
  shoot: [
    6,
    fc.oneof(
      fc.record({ damage, speed: fc.constantFrom(300, 3000, -200), range: fc.constant(400), effect, angle }),
      fc.record({ kind: npcKind, speed, angle }),
      fc.record({ kind: npcKind, speed, angle, params: fc.constant({ count: 2 }) }),
    ),
  ],
  hurt: [
    3,
    fc.record({ to: fc.oneof(ref, group, fc.constantFrom("self", "touch.other", "near(90)")), damage, effect }),
  ],
  drop: [2],
  alert: [2, fc.record({ trigger, radius: fc.constantFrom(50, 500) })],
  fire: [1, trigger],
  spawn: [3, fc.record({ kind: npcKind, dx: offset, dy: offset, at: sometimes(30, place) })],
  despawn: [1],
  send: [4, fc.record({ to: fc.oneof(ref, group), trigger })],
  setTarget: [2, ref],
  velocity: [4, fc.oneof(fc.record({ x: speed, y: speed }), fc.record({ angle: fc.nat(359), speed }))],
  teleport: [2, place],
  setHome: [1],
  turnTo: [1, fc.nat(359)],
  showTo: [3, fc.constantFrom("allies", "everyone")],
  slow: [2, factor],
  stun: [1],
  team: [2, fc.constantFrom(...TEAMS)],
  lookAround: [2],
  spawnOne: [5, fc.record({ kind: choice, spot: choice })],
  vanish: [8],
  retune: [2, fc.record(tuning)],
  tuneKind: [1, fc.record({ kind: choice, ...tuning })],
  wound: [1, fc.record({ entity: choice })],
  failSometimes: [1],
};

function weighted(table, build) {
  return fc.oneof(...Object.entries(table).map(([name, [weight, part]]) => ({ weight, arbitrary: build(name, part) })));
}

function anyAction(names) {
  const table = Object.fromEntries(names.map((name) => [name, ACTIONS[name]]));
  return weighted(table, (name, argument) => (argument ? fc.record({ [name]: argument }) : fc.constant(name)));
}

const PARAMS = Object.assign(
  { count: 0 },
  ...SENSES.map(([params]) => params),
  ...Object.entries(DATA).map(([name, [declaration]]) => ({ [name]: declaration })),
);
const NUMBERS = Object.keys(PARAMS).filter((name) => typeof PARAMS[name] === "number");
const declared = {
  params: PARAMS,
  triggers: [
    { hit: { source: 0, damage: 0 } },
    "alarm",
    { jump: "0.1s" },
    { touch: { other: 0 } },
    { touchEnd: { other: 0 } },
    { hitWall: { angle: 0 } },
    { landed: { victim: 0 } },
    { say: { text: "" } },
    { exchanged: { ok: false } },
  ],
  tuning: TUNING,
};
const ownCondition = fc.constantFrom(
  "count > 2",
  "pace > 60",
  "team(red)",
  "in(match.rest)",
  "hit.damage > 5",
  ...SENSES.flatMap(([, conditions]) => conditions),
);
const condition = fc.oneof({ weight: 3, arbitrary: ownCondition }, fc.constantFrom(...READINGS));
const time = fc.constantFrom("0.1s", "0.5s", "0.2s..1s", "2s", "wait");

/** A machine may copy a sense, and may overwrite one. */
const set = fc
  .tuple(fc.constantFrom(...NUMBERS), fc.constantFrom(0, "count + 1", ...NUMBERS))
  .map(([name, value]) => ({ set: { [name]: value } }));
const toggle = fc.constantFrom({ set: { solid: "not solid" } }, { set: { immune: "not immune" } });
const action = fc.oneof(
  { weight: 1, arbitrary: toggle },
  { weight: 10, arbitrary: anyAction(Object.keys(ACTIONS)) },
  { weight: 1, arbitrary: set },
  { weight: 4, arbitrary: fc.constantFrom(...CHANGES) },
);

/** It uses all of the engine, and so is awake most of the time. */
const nestedMachine = arbitraryMachine(
  { declared, action, condition, time, trigger, lists: { enter: 75, exit: 10, update: 6, physics: 4 } },
  2,
);

const ringState = fc.record({
  motion: sometimes(75, anyAction(["walk", "patrol", "flee", "velocity", "moveTo"])),
  actions: upTo(2, action),
  hindrance: sometimes(15, anyAction(["slow", "stun"])),
  ways: fc.array(fc.oneof({ weight: 4, arbitrary: fc.record({ when: condition }) }, fc.record({ on: trigger })), {
    minLength: 1,
    maxLength: 2,
  }),
  after: sometimes(40, time),
});

/** A ring of states, each of which sets off and then waits on a sense. These are the ones that sleep as they walk. */
const ringMachine = fc.array(ringState, { minLength: 2, maxLength: 4 }).map((sketches) => {
  const states = sketches.map(({ motion, actions, hindrance, ways, after }, index) => {
    const to = `s${(index + 1) % sketches.length}`;
    const transitions = [...ways, ...(after ? [{ after }] : [])].map((way) => ({ to, ...way }));
    return [
      `s${index}`,
      { enter: motion ? [motion, ...actions] : actions, update: hindrance && [hindrance], transitions },
    ];
  });
  return JSON.parse(JSON.stringify({ id: "m", ...declared, states: Object.fromEntries(states) }));
});

/** Drops the params that a definition never uses, apart from `spare`. What a kind declares decides when it sleeps. */
function withoutUnread(definition, spare) {
  const { params, ...rest } = definition;
  const words = new Set(JSON.stringify(rest).match(/\w+/g));
  const kept = Object.entries(params).filter(([name]) => words.has(name) || spare.includes(name));
  const sync = kept.flatMap(([name]) => (name in DATA ? [[name, DATA[name][1]]] : []));
  return { ...definition, params: Object.fromEntries(kept), sync: Object.fromEntries(sync) };
}

const machine = fc
  .tuple(
    fc.oneof(ringMachine, ringMachine, nestedMachine),
    fc.constantFrom(["hp"], ["hp", "distance"], ["hp", "ledgeAhead"], []),
  )
  .map(([definition, spare]) => withoutUnread(definition, spare));

const kind = fc.record({
  definition: machine,
  width: fc.constantFrom(24, 12, 7, 50),
  height: fc.constantFrom(30, 10, 44),
  range: fc.constantFrom(400, 80),
  gravity: sometimes(25, fc.constant(0)),
  fieldOfView: sometimes(25, fc.constantFrom(90, 200)),
  touches: sometimes(50, fc.uniqueArray(fc.oneof(group, fc.constantFrom("allies", "enemies")), { maxLength: 3 })),
  spacing: sometimes(35, fc.constantFrom(20, 60)),
  team: sometimes(25, fc.constantFrom(...TEAMS)),
});

/** It plays until a count holds or time is up, rests, and may then start a new round. */
const match = fc
  .record({
    group,
    state: fc.constantFrom("s0", "s1"),
    most: fc.nat(3),
    after: time,
    trigger,
    kind: npcKind,
    resets: fc.boolean(),
  })
  .map(({ group, state, most, after, trigger, kind, resets }) => ({
    id: "match",
    params: { round: 0, counted: 0 },
    tuning: TUNING,
    update: [{ set: { counted: `count(${group}, ${state}) * 1000 + count(${group})` } }],
    states: {
      play: {
        transitions: [
          { to: "rest", after: "0.5s", when: `count(${group}, ${state}) > ${most}` },
          { to: "rest", after: "2s" },
        ],
      },
      rest: {
        enter: [{ send: { to: group, trigger } }, { spawn: { kind, at: "camp" } }],
        transitions: [{ to: "play", after, do: [{ set: { round: "round + 1" } }, ...(resets ? ["reset"] : [])] }],
      },
    },
  }));

const spawn = fc.record({
  kind: choice,
  spot: choice,
  path: sometimes(30, fc.array(between(0, 1200), { minLength: 1, maxLength: 3 })),
  zone: sometimes(20, fc.record({ across: between(20, 400), up: between(10, 200) })),
});

const game = fc
  .record({
    tickRate: fc.constantFrom(30, 10, 20, 60, 120),
    world: fc.constantFrom("side", "top"),
    aim: fc.constant(true),
    rewind: fc.constantFrom(0, 0.5),
    gravity: fc.constantFrom(1800, 900, 100),
    patchEvery: between(1, 3),
    view: fc.constantFrom({ width: 1600, height: 1400 }, { width: 300, height: 200 }),
    map: arbitraryMap,
    kinds: fc.array(kind, { minLength: 2, maxLength: KIND_NAMES.length }),
    start: choice,
    match,
    teams: fc.constantFrom(["red"], ["heroes", "red"]),
    spawns: upTo(10, spawn),
  })
  .filter((sketch) => sketch.kinds.every((one) => clearSpots(sketch, one).length > 0))
  .map(({ start, match, ...sketch }) => {
    const kinds = sketch.kinds.map((one, index) => ({ name: KIND_NAMES[index], look: {}, ...one }));
    const place = (one, { spot, path, zone }) => {
      const { x, y } = pick(clearSpots(sketch, one), spot);
      const box = zone && { left: x - zone.across, right: x + zone.across, top: y - zone.up, bottom: y + zone.up };
      return {
        kind: one.name,
        x,
        y,
        path,
        pathY: sketch.world === "top" ? path?.map((at) => at % 300) : undefined,
        zone: box,
      };
    };
    const npcs = sketch.spawns.map((one) => place(pick(kinds.slice(1), one.kind), one));
    const spawns = [place(kinds[0], { spot: start }), ...npcs];
    const places = spawns.slice(0, 2).map(({ x, y }) => ({ name: "camp", x, y }));
    kinds.push({ name: "match", role: "match", definition: match, width: 1, height: 1, range: 1, look: {} });
    const settings = { name: "generated", maxPlayers: 8, maxSpawned: 20, buttons: BUTTONS, keys: {}, tables: TABLES };
    return { ...settings, ...sketch, kinds, spawns, places };
  });

const player = fc.constantFrom("p", "q", "r");
const frame = fc.record({
  moveX: between(-1, 1),
  moveY: between(-1, 1),
  buttons: fc.nat(2 ** BUTTONS.length - 1),
  aim: fc.nat(359),
  moment: fc.constantFrom(0, 1, 1e6),
});

/** Each command's weight and fields. */
const COMMANDS = {
  hold: [6, { player, frame, framesPerTick: fc.constantFrom(1, 1, 1, 0, 2) }],
  join: [2, { player }],
  leave: [1, { player }],
  connection: [1, { player, isConnected: fc.boolean() }],
  spawn: [2, { kind: choice, spot: choice, count: between(1, 3) }],
  set: [2, { entity: choice, param: choice, value: fc.constantFrom(0, 1, 50) }],
  tune: [1, { kind: choice, ...tuning }],
  reload: [1, { kind: choice, definition: machine }],
};

const command = weighted(COMMANDS, (op, fields) => fc.record({ op: fc.constant(op), ...fields }));

/** In the script, each command is followed by its number of ticks. */
const script = upTo(20, fc.record({ command, ticks: fc.nat(25) }));

/** Unbiased, since fast-check would otherwise spend a short run on games with almost nothing in them. */
export const arbitraryGame = fc.noBias(fc.record({ script, data: game, seed: fc.nat() }));
