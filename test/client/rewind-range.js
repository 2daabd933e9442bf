// The shooting range that the tests of rewind play in.
import { smallFolder } from "../support/games/small-game.js";

export const RATE = 30;
/** Unless chosen, the longest there is, since a busy machine adds hundreds of milliseconds to the proxy's. */
const REWIND_MS = Number(process.env.REWIND_MS ?? 1000);
export const REWIND = `${REWIND_MS}ms`;
export const REWIND_TICKS = Math.floor((REWIND_MS * RATE) / 1000);
/** With REWIND_MS, late attacks count too, and the games with no rewind are left out to halve the load. */
export const IS_MEASURING = process.env.REWIND_MS !== undefined;
export const DELAYS = [20, 80, 125];
export const JITTER = 20;
/** The target runs to and fro along y = 128, up to SWING pixels from x = 320. */
export const TARGET = { width: 48, height: 32 };
export const [SPEED, SWING, REACH] = [200, 96, 24];
export const ATTACKER_HEIGHT = 32;
/** Positions and moments are rounded, so a touch of less than this many pixels may go either way. */
export const GRAZE = 2;
/** A miss by more than this many pixels is clear. */
export const CLEAR = 12;
/** Each attack has the next of these aims and deals that much damage, which tells the one that landed. */
export const AIMS = Array.from({ length: 41 }, (_, index) => 250 + ((index * 17) % 41));
export const ENOUGH = 30;

const attacker = (attack) => ({
  team: "red",
  height: ATTACKER_HEIGHT,
  machine: {
    params: { aim: 0, seat: 0 },
    triggers: ["fire", { landed: { damage: 0 } }],
    states: {
      ready: {
        transitions: [
          { on: "fire", do: [attack] },
          { on: "landed", do: [{ note: "landed.damage" }] },
        ],
      },
    },
  },
});

/** A striker stands in the target's way, and a shooter well below it. */
export function range({ rewind, npc, path = [320 - SWING, 320 + SWING] }) {
  const patrol = { enter: [{ patrol: SPEED }], transitions: [{ to: "run", when: "arrived", reenter: true }] };
  const target = (run, params) => ({
    ...TARGET,
    team: "blue",
    machine: { params: { hp: 1e9, ...params }, states: { run } },
  });
  const kinds = {
    striker: attacker({ strike: { damage: "aim", reach: REACH, around: true } }),
    shooter: attacker({ shoot: { damage: "aim", angle: "aim", speed: 400, range: 340 } }),
    runner: target({ physics: [{ move: SPEED }] }),
  };
  const each = (make) => Object.fromEntries(Object.entries(kinds).map(make));
  return smallFolder({
    world: "top",
    aim: true,
    rewind,
    // All of it is in view, since a runner whose client is held up runs on to the edge.
    rows: Array(14).fill(".".repeat(30)),
    buttons: { fire: ["Mouse0"] },
    teams: ["red", "blue"],
    players: each(([name, kind]) => [name, { ...kind, machine: `${name}.json` }]),
    files: each(([id, { machine }]) => [`${id}.json`, JSON.stringify({ id, ...machine })]),
    npcs: { dummy: target(patrol, { arrived: false }) },
    spawns: [
      { kind: "striker", x: 320, y: 128 },
      { kind: "shooter", x: 320, y: 384 },
      { kind: "runner", x: 320, y: 128 },
      ...(npc ? [{ kind: "dummy", x: 320, y: 128, path: path.map((x) => ({ x, y: 128 })) }] : []),
    ],
    code: `export const onJoin = ({ options: { kind, seat } }) => ({ kind, params: seat ? { seat } : {} });
      const report = (self, damage) => self.get("seat") && console.log("landed", self.get("seat"), damage);
      export const actions = { note: { takes: "number", run: report } };`,
  });
}
