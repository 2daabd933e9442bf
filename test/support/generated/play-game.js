import assert from "node:assert/strict";
import { applyCommand } from "../../../dist/src/game/room/commands.js";
import { compileRules, Simulation } from "../../../dist/src/world/internal.js";
import { clearSpots } from "./arbitrary-map.js";
import { pick } from "./properties.js";

const MAX_NPCS = 30;
const MAX_SPAWNS_PER_TICK = 4;
const LAST_TICKS = 20;
const STILL = { frame: { moveX: 0, moveY: 0, buttons: 0 }, framesPerTick: 1 };
/** The faults that a generated machine can earn. Any other is the product's. */
const FAIR_FAULTS =
  /moved more than \d+ times|failed on purpose|cannot despawn as it starts|only an NPC can despawn|follow needs world: top/;

function valueLike(declared, number) {
  if (typeof declared === "boolean") return number > 0;
  if (typeof declared === "string") return `w${number}`;
  if (declared.list) return [declared.list === "number" ? number : { n: number }];
  return declared.map ? { [number]: number } : number;
}

/** What each command of a script does. One that makes no sense where it stands does nothing. */
const COMMANDS = {
  hold(play, { player, ...held }) {
    COMMANDS.join(play, { player });
    play.held.set(player, held);
  },
  join(play, { player }) {
    if (play.held.has(player)) return;
    play.held.set(player, STILL);
    play.apply({ op: "join", player });
  },
  leave(play, { player }) {
    if (play.held.delete(player)) play.apply({ op: "leave", player });
  },
  connection(play, command) {
    if (play.held.has(command.player)) play.apply(command);
  },
  spawn(play, { kind, spot, count }) {
    play.apply({ op: "spawn", count, ...play.spotFor(kind, spot) });
  },
  set(play, { entity, param, value }) {
    const found = play.entity(entity);
    const params = Object.entries(found?.population.machine.definition.params ?? {});
    if (params.length === 0) return;
    const [name, initial] = pick(params, param);
    play.apply({ op: "set", entity: found.name, param: name, value: valueLike(initial, value) });
  },
  tune(play, { kind, name, value }) {
    play.apply({ op: "tune", kind: pick(play.kinds, kind).name, name, value });
  },
  reload(play, { kind, definition }) {
    const changed = pick(play.kinds, kind);
    play.kinds = play.kinds.map((one) => (one === changed ? { ...one, definition } : one));
    play.apply({ op: "redefine", kinds: [...play.kinds, play.matchKind], tables: play.rules.data.tables });
  },
};

/** The actions of a generated game's own module. They do nothing to the world while it is being built. */
function actionsFor(play) {
  return {
    spawnOne({ id, owner }, { kind, spot }) {
      const { world } = play;
      if (!world || world.npcCount >= MAX_NPCS || play.spawnsThisTick++ >= MAX_SPAWNS_PER_TICK) return;
      const { kind: name, x, y } = play.spotFor(kind, spot);
      world.spawn(name, 1, x, y);
      assert.equal(owner.id, id, "the actor is now another's");
    },
    lookAround(self) {
      const seen = self.owner
        .near(150)
        .map((one) => one.ref + one.x + one.y + (one.get("homeDistance") ?? 0) + (one.get("distance") ?? 0));
      if (play.world?.byRef(self.owner.ref)?.param("count") !== undefined)
        self.set(
          "count",
          seen.reduce((sum, value) => (sum * 3 + value) % 7, 0),
        );
    },
    nothing() {},
    probe: { takes: "values", run: (self, values) => play.onProbe(self.owner, values) },
    vanish: (self) => self.despawn(),
    retune: (self, { name, value }) => self.tune(name, value),
    tuneKind: (_self, { kind, name, value }) => play.world?.tune(pick(play.kinds, kind).name, name, value),
    wound(_self, { entity }) {
      const found = play.world && play.entity(entity);
      if (found?.population.machine.definition.params.hp) play.world.set(found.name, "hp", Math.max(0, found.hp - 7));
    },
    failSometimes(self) {
      if (self.random() < 0.1) throw new Error("failed on purpose");
    },
  };
}

/** One playing of a case from `arbitraryGame`. Give it a `world` made from its `rules`, and a way to `apply` commands. */
export class Play {
  world = undefined;
  apply = undefined;
  /** What each player is holding. */
  held = new Map();
  faults = [];
  spawnsThisTick = 0;
  onFault = (entity, { message }) => void this.faults.push(`${entity}: ${message}`);

  constructor({ data, script }) {
    this.script = script;
    this.kinds = data.kinds.slice(0, -1);
    this.matchKind = data.kinds.at(-1);
    this.spots = new Map(data.kinds.map((kind) => [kind.name, clearSpots(data, kind)]));
    this.rules = compileRules(data, { actions: actionsFor(this) });
  }

  /** Carries out the script's commands, and yields whenever the caller must run a tick. */
  *ticks() {
    const first = { command: { op: "join", player: "p" }, ticks: 0 };
    for (const { command, ticks } of [first, ...this.script]) {
      COMMANDS[command.op](this, command);
      yield* this.wait(ticks);
    }
    yield* this.wait(LAST_TICKS);
    for (const fault of this.faults) assert.match(fault, FAIR_FAULTS);
  }

  *wait(ticks) {
    for (let tick = 0; tick < ticks; tick++) {
      this.spawnsThisTick = 0;
      yield;
    }
  }

  framesOf(player) {
    const { frame, framesPerTick } = this.held.get(player);
    return new Array(framesPerTick).fill(frame);
  }

  spotFor(kind, spot) {
    const { name } = pick(this.kinds.slice(1), kind);
    return { kind: name, ...pick(this.spots.get(name), spot) };
  }

  entity(chosen) {
    const { players, npcs } = this.world;
    const npcNames = npcs.pools.flatMap((pool) => [...pool.ids()].map((id) => `${pool.kind.name}-${id}`));
    const names = [...players.keys(), ...npcNames];
    return names.length > 0 ? this.world.find(pick(names, chosen)) : undefined;
  }
}

/** Plays a case on a bare world. The hooks are given the world, and `afterTick` the faults so far. */
export function playWorld(game, { atStart, beforeTick, afterTick, onCommand, onProbe }) {
  const play = Object.assign(new Play(game), { onProbe });
  const key = game.seed % 2 ? [game.seed, 1, 2, 3] : undefined;
  const world = new Simulation(play.rules, { seed: game.seed, key, onFault: play.onFault });
  play.world = world;
  play.apply = (command) => {
    applyCommand(world, command);
    onCommand?.(command, play.rules);
  };
  atStart?.(world);
  const ticks = play.ticks();
  while (!ticks.next().done) {
    beforeTick?.(world);
    const frames = [...play.held.keys()].flatMap((name) => play.framesOf(name).map((frame) => [name, frame]));
    world.step(frames);
    afterTick?.(world, play.faults, frames);
  }
}
