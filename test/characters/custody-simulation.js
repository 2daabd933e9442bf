// Rooms with real worlds and real custody, on a simulated store. The test decides when each call of the store takes effect,
// whether it fails, and when a process dies.
import assert from "node:assert/strict";
import { setImmediate as nextTurn } from "node:timers/promises";
import { CHARACTER_FORMAT } from "../../dist/src/game/characters/character.js";
import { Custody } from "../../dist/src/game/characters/custody.js";
import { recall } from "../../dist/src/game/characters/recall.js";
import { Characters } from "../../dist/src/game/index.js";
import { Journal, Playback } from "../../dist/src/game/recording/journal.js";
import { applyCommand } from "../../dist/src/game/room/commands.js";
import { MemoryRecords } from "../../dist/src/server/records/records.js";
import { Simulation } from "../../dist/src/world/internal.js";

export const KEYS = ["ada", "bo", "cy"];
const START = { gold: 50, bag: { gem: 10 } };

class StoreFailure extends Error {}

/** Any other error is a bug, and fails the test. */
function ignoreFailure(error) {
  if (!(error instanceof StoreFailure) && !/could not be written/.test(error.message)) throw error;
}

/** One process's run of a room. */
class Run {
  isDead = false;
  entries = [];
  /** How many entries the store has, and how many it is known to have. */
  stored = 0;
  acknowledged = 0;
  /** Calls for the log take effect in order. */
  writes = Promise.resolve(true);
  storing = new Set();

  constructor(realm, id) {
    Object.assign(this, { realm, id });
    this.world = realm.replay(id);
    this.journal = new Journal(this.world);
    this.entries.push({ restored: true });
    this.characters = realm.charactersOf(this);
    this.custody = new Custody(this, this.characters);
  }

  command(command) {
    applyCommand(this.world, command);
    this.entries.push(this.journal.command(command));
  }

  tick() {
    const frames = [...this.world.players.keys()].map((player) => [player, { moveX: 0, moveY: 0, buttons: 0 }]);
    this.world.step(frames);
    this.entries.push(this.journal.tick(frames));
  }

  evict(player) {
    this.command({ op: "leave", player });
  }

  onRescued() {
    assert.fail("No record is damaged.");
  }

  /** As the real one, it asks the store nothing if all has been written. What failed is written with the next. */
  flush() {
    const { realm, id, entries } = this;
    const count = entries.length;
    const append = () => {
      if (realm.runs.get(id) !== this) throw new StoreFailure();
      realm.logs.set(id, [...(realm.logs.get(id) ?? []), ...entries.slice(this.stored, count)]);
      this.stored = count;
    };
    const write = () =>
      this.acknowledged >= count || realm.call(this, append).then(() => ((this.acknowledged = count), true));
    return (this.writes = this.writes.then(write).catch((error) => (ignoreFailure(error), false)));
  }

  storeDepartures() {
    for (const { key } of this.world.journeys.departures.map(({ ticket }) => ticket)) {
      if (this.storing.has(key)) continue;
      this.storing.add(key);
      this.realm.start(this.custody.settle(key).finally(() => this.storing.delete(key)));
    }
  }
}

export class Realm {
  records = new MemoryRecords();
  /** By room, as the store has them. */
  logs = new Map();
  /** By room, the run that holds its lease. */
  runs = new Map();
  /** Runs that were given up for dead, and do not know. */
  zombies = [];
  /** By map, the room that newcomers go to. */
  rooms = new Map();
  /** The calls of the store that are under way. */
  calls = [];
  /** By key, the highest count that a command has been answered for. */
  answered = new Map();
  serial = 0;

  constructor(rules) {
    this.rules = rules;
    this.characters = new Characters(this.records, "isles");
  }

  async createCharacters() {
    const character = { format: CHARACTER_FORMAT, kind: "hero", params: START, map: "town", login: "", epoch: 0 };
    for (const key of KEYS) await this.characters.write({ key, version: 0 }, character);
  }

  /** A call has two steps: it takes effect, and its answer arrives. A process that has died hears none. */
  call(run, effect) {
    return new Promise((resolve, reject) => {
      const hear = (settle, value) => run?.isDead || settle(value);
      const fail = () => hear(reject, new StoreFailure());
      const land = async () => {
        try {
          const result = await effect();
          this.calls.push({ go: () => hear(resolve, result), fail });
        } catch (error) {
          hear(reject, error);
        }
      };
      this.calls.push({ go: land, fail });
    });
  }

  charactersOf(run) {
    const { records } = this;
    const read = (key) => this.call(run, () => records.read(key));
    // A write that has timed out may still land.
    const write = (...values) => {
      const effect = () => records.write(...values);
      const writing = this.call(run, effect);
      this.calls.at(-1).late = effect;
      return writing;
    };
    return new Characters({ read, write }, "isles");
  }

  start(work) {
    work.catch(ignoreFailure).catch((error) => (this.bug ??= error));
  }

  replay(id) {
    const world = new Simulation(this.rules, { seed: 1 });
    let playback;
    for (const entry of this.logs.get(id) ?? []) {
      if (entry.restored) playback = new Playback(world);
      else playback.apply(JSON.parse(JSON.stringify(entry)));
    }
    return world;
  }

  get allRuns() {
    return [...this.runs.values(), ...this.zombies];
  }

  runOf(map) {
    if (!this.runs.has(this.rooms.get(map))) {
      const id = `${map}${++this.serial}`;
      this.rooms.set(map, id);
      this.runs.set(id, new Run(this, id));
    }
    return this.runs.get(this.rooms.get(map));
  }

  /** The room comes back from its log, if it has one. With `lingers`, its old process goes on as well. */
  kill(run, lingers = false) {
    if (lingers) this.zombies.push(run);
    else run.isDead = true;
    if (this.logs.has(run.id)) this.runs.set(run.id, new Run(this, run.id));
    else this.runs.delete(run.id);
  }

  closeIfEmpty(run) {
    if (run.world.players.size + run.world.journeys.departures.length > 0) return;
    run.isDead = true;
    this.runs.delete(run.id);
    this.logs.delete(run.id);
  }

  /** As a room's entrance does it. Of a room that has two runs, either may hear a request. */
  async logIn(key, run, pick = (runs) => runs[0]) {
    const holders = {
      stateOf: (room) => this.call(run, () => (this.logs.has(room) ? "kept" : "gone")),
      release: (room, ...values) => pick(this.allRuns.filter(({ id }) => id === room))?.custody.release(...values),
    };
    for (let attempt = 0; attempt < 4; attempt++) {
      const entry = await run.characters.read(key);
      const { character } = entry;
      const seat = (ticket) =>
        run.command({ op: "join", player: `p${++this.serial}`, carried: character.params, ticket });
      if (character.room !== undefined) await recall(entry, run.characters, holders);
      else if (await run.custody.checkOut(entry, character, seat)) return;
    }
  }

  /** Fires a command, and counts it as answered once its tick is in the store. */
  async fire(run, key, trigger, fields) {
    const entity = run.custody.playerWith(key);
    if (entity === undefined) return;
    run.command({ op: "fire", entity, trigger, fields });
    run.command({ op: "fire", entity, trigger: "cheer", fields: {} });
    run.tick();
    const { mood } = run.world.entity(entity).params;
    if (await run.flush()) this.answered.set(key, Math.max(mood, this.answered.get(key) ?? 0));
  }

  trade(run, key, other, gold, gems) {
    const to = run.world.players.get(run.custody.playerWith(other))?.entity.ref ?? 0;
    return this.fire(run, key, "give", { to, gold, gems });
  }

  async leave(run, key, to) {
    const player = run.custody.playerWith(key);
    if (player === undefined) return;
    run.command({ op: "leave", player, to });
    await run.custody.settle(key);
  }

  async travel(run, key, map) {
    await this.leave(run, key, { map });
    await this.logIn(key, this.runOf(map));
  }

  /** Takes one step of one call. With `failure`, it fails instead, and if that is "late" a write still lands afterwards. */
  async advance(index = 0, failure) {
    const [call] = this.calls.splice(index, 1);
    if (failure) call.fail();
    else await call.go();
    if (failure === "late" && call.late) this.calls.push({ go: call.late, fail() {} });
    await this.rest();
  }

  async rest() {
    await nextTurn();
    if (this.bug) throw this.bug;
  }

  async finishCalls() {
    await this.rest();
    while (this.calls.length > 0) await this.advance();
  }

  /** Checks what would come back if every process died now. */
  async checkStore() {
    const worlds = [...this.logs.keys()].map((id) => [id, this.replay(id)]);
    const owned = [];
    for (const key of KEYS) {
      const { character } = await this.characters.read(key);
      const held = [];
      for (const [id, { players, journeys }] of worlds) {
        for (const { ticket, pool } of players.values()) {
          if (ticket.key !== key) continue;
          assert.deepEqual(
            [id, ticket.epoch],
            [character.room, character.epoch],
            `${key} is in a room that its record does not name.`,
          );
          held.push(pool.savedParams(0));
        }
        for (const { ticket, params } of journeys.departures)
          if (ticket.key === key && id === character.room && ticket.epoch === character.epoch) held.push(params);
      }
      assert.ok(held.length <= 1, `${key} is in ${held.length} places.`);
      const params = held[0] ?? character.params;
      assert.ok((params.mood ?? 0) >= (this.answered.get(key) ?? 0), `An answered command of ${key} is undone.`);
      owned.push(params);
    }
    const sum = (of) => owned.reduce((total, params) => total + of(params), 0);
    const sums = [sum(({ gold }) => gold), sum(({ bag }) => bag.gem ?? 0)];
    assert.deepEqual(sums, [KEYS.length * START.gold, KEYS.length * START.bag.gem], "The sums have changed.");
  }

  /** With the store well again, everybody can log in and out, and then no room has anything left. */
  async checkRecovery() {
    await this.finishCalls();
    for (const zombie of this.zombies.splice(0)) zombie.isDead = true;
    for (const key of KEYS) {
      const run = this.runOf("town");
      this.start(this.logIn(key, run));
      await this.finishCalls();
      assert.ok(run.custody.playerWith(key), `${key} cannot log in.`);
      this.start(this.leave(run, key));
      await this.finishCalls();
      assert.equal((await this.characters.read(key)).character.room, undefined);
    }
    for (const run of this.runs.values()) run.storeDepartures();
    await this.finishCalls();
    for (const run of [...this.runs.values()]) this.closeIfEmpty(run);
    assert.equal(this.runs.size, 0, "A room is left with a player or a departure.");
    await this.checkStore();
  }
}
