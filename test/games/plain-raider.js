// A player of the raid as one would be written for another engine: from docs/protocol.md, with no Tickstate code.
import { Client } from "@colyseus/sdk";

const [EMPTY, SOLID] = [0, 1];
const JUMP_HEIGHT = 4;

export async function joinRaid(url, name, options, random) {
  const room = await new Client(url).joinOrCreate(name, options);
  const description = await new Promise((resolve) => {
    room.onMessage("description", (text) => resolve(JSON.parse(text)));
    room.send("describe");
  });
  const input = room.input();
  const decide = tactics(terrainOf(description.map), random);
  const match = () => readMachine(room.state, room.state.match);
  const entities = () => Array.from(room.state.entities, ([id, entity]) => ({ id, ...readEntity(room.state, entity) }));
  let wasJumping = false;

  function sendFrame() {
    const seen = entities();
    const me = seen.find(({ id }) => id === room.sessionId);
    const { moveX = 0, ...held } = match().states.includes("raid") ? decide(me, seen) : {};
    // A button that stays down is pressed only once.
    wasJumping = held.jump &&= !wasJumping;
    input.data.moveX = moveX;
    input.data.buttons = room.state.buttons.reduce((bits, button, bit) => bits | (held[button] ? 1 << bit : 0), 0);
    input.send();
  }
  return { room, match, entities, sendFrame, fire: (command) => room.send("fire", { name: command }) };
}

function readMachine({ kinds }, machine) {
  const kind = kinds[machine.kind];
  const more = Array.from({ length: machine.more?.size ?? 0 }, (_, index) => machine.more.get(String(index + 1)));
  const states = [machine, ...more].map(({ state }) => kind.states[state]);
  return { kind: kind.name, states, params: Object.fromEntries(machine.params ?? []) };
}

function readEntity(state, entity) {
  const covered = (speed, ticks) => Math.trunc((speed * ticks) / state.tickRate);
  const now = (start, speed = 0) => start + covered(speed, state.tick) - covered(speed, entity.movedAt);
  return {
    ...readMachine(state, entity),
    x: now(entity.x, entity.vx),
    y: now(entity.y, entity.vy),
    facing: entity.facing,
    hp: entity.hp,
    team: state.teams[entity.team],
  };
}

function terrainOf({ columns, rows, tileWidth, tileHeight, runs }) {
  const tiles = [];
  for (let at = 0; at < runs.length; at += 2) tiles.push(...Array(runs[at + 1]).fill(runs[at]));
  const tileAt = (x, y) => tiles[Math.floor(y / tileHeight) * columns + Math.floor(x / tileWidth)] ?? EMPTY;
  const isFloor = (x, y) => tileAt(x, y) !== EMPTY && tileAt(x, y - 1) === EMPTY;
  return {
    isFloor,
    isWall: (x, y) => tileAt(x, y - 1) === SOLID,
    isPit: (x) => tileAt(x, rows * tileHeight - 1) === EMPTY,
    /** The x of the ledge nearest to `x` that a jump from height `y` reaches. */
    ledgeNear(x, y) {
      const heights = Array.from({ length: JUMP_HEIGHT }, (_, up) => y - (up + 1) * tileHeight);
      const places = Array.from({ length: 24 }, (_, across) => [x - across * tileWidth, x + across * tileWidth]).flat();
      return places.find((place) => heights.some((height) => isFloor(place, height)));
    },
  };
}

/** Gives the controls for a frame. It heads right, climbs to the lever and fights whatever it meets. */
function tactics({ isFloor, isWall, isPit, ledgeNear }, random) {
  let floorY = 0;

  function walk(me, goal) {
    if (isFloor(me.x, me.y)) floorY = me.y;
    const ledge = goal.y < floorY - 32 ? ledgeNear(goal.x, floorY) : undefined;
    const gap = (ledge ?? goal.x) - me.x;
    const moveX = ledge !== undefined && Math.abs(gap) < 8 ? 0 : Math.sign(gap);
    const climbs = ledge !== undefined && (Math.abs(gap) < 24 || !isFloor(me.x + moveX * 24, me.y));
    return { moveX, jump: climbs || isWall(me.x + moveX * 40, me.y) || isPit(me.x + moveX * 24) };
  }

  return (me, seen) => {
    const distance = ({ x, y }) => Math.hypot(x - me.x, y - me.y);
    const foes = seen.filter(({ team, hp }) => team === "monsters" && hp > 0).sort((a, b) => distance(a) - distance(b));
    const isStriking = (foe) => foe.states.includes("windup") || foe.states.includes("leap");
    const isKnight = me.kind === "knight";
    const protect = isKnight ? foes.some((foe) => distance(foe) < 130 && isStriking(foe)) : me.hp < 60;

    const warden = foes.find(({ kind }) => kind === "warden");
    if (warden && isStriking(warden) && distance(warden) < (warden.states.includes("leap") ? 300 : 130))
      return { moveX: -warden.facing, protect };

    const foe = foes.find((it) => it.kind !== "dummy" && Math.abs(it.y - me.y) < 24);
    // Now and then it walks on, in case it cannot reach that one.
    if (foe && distance(foe) < (isKnight ? 120 : 300) && random() < 0.9) {
      const isAimed = Math.sign(foe.x - me.x) !== -me.facing && (!isKnight || distance(foe) < 70);
      return { ...(isAimed ? {} : walk(me, foe)), attack: true, protect };
    }
    const lever = seen.find(({ kind, states }) => kind === "lever" && states.includes("up"));
    const goal = lever && distance(lever) < 700 ? lever : { x: warden?.x ?? Infinity, y: me.y };
    return { ...walk(me, goal), attack: foes.some((it) => distance(it) < 80), protect };
  };
}
