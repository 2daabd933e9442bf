import assert from "node:assert/strict";
import { ClientState } from "@colyseus/core";
import { Decoder } from "@colyseus/schema";
import { World } from "tickstate/world";
import { Session } from "../../dist/src/game/room/session.js";
import { GameState } from "../../dist/src/protocol/schemas.js";
import { NONE } from "../../dist/src/world/entities/body.js";
import { hashWorld, MAX_KINDS, MAX_NPCS } from "../../dist/src/world/internal.js";
import { handleOf } from "../../dist/src/world/spatial/grid.js";
import { bareWorld, doing, openField } from "../support/games/bare-world.js";
import { steps } from "../support/games/small-game.js";

const HEADER_BYTES = 9;
const beast = {
  ...doing({ transitions: [{ on: "feed", do: [{ set: { fed: "fed + 1" } }] }] }),
  params: { fed: 0 },
  triggers: ["feed"],
  kind: { group: "wild" },
};
const beasts = (count) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`beast${n}`, beast]));
const worldOf = (kinds, more) =>
  bareWorld({
    rows: openField(20, 9),
    kinds: { player: doing({}), ...kinds },
    spawns: [{ kind: "player", x: 100, y: 100 }],
    ...more,
  });

describe("A game with a thousand kinds", () => {
  it("steps only the kinds that have members", () => {
    const world = steps(worldOf(beasts(1000)), 1);
    const stepped = [];
    for (const { population, kind } of world.npcs.pools) {
      const step = population.step.bind(population);
      population.step = () => (stepped.push(kind.name), step());
    }
    for (const kind of ["beast999", "beast3"]) world.spawn(kind, 1, 200, 100);
    world.step();
    world.npcs.removeAll();
    steps(world, 5);
    assert.deepEqual(stepped, ["beast3", "beast999"]);
  });

  it("has a handle for every NPC of every kind", () => {
    const { npcs } = worldOf(beasts(MAX_KINDS - 1));
    for (const pool of [npcs.pools[0], npcs.pools[127], npcs.pools.at(-1)]) {
      for (const id of [0, 2 ** 21, 3 * 2 ** 20, MAX_NPCS - 1]) {
        const [handle] = Int32Array.of(handleOf(pool, id));
        assert.notEqual(handle, NONE);
        assert.deepEqual([npcs.grid.poolOf(handle).kind.name, npcs.grid.idOf(handle)], [pool.kind.name, id]);
      }
    }
  });

  it("counts, finds and sends to the kinds of a table as one group", () => {
    const seen = [];
    const look = ({ owner }) => {
      seen.push(owner.near(500, "wild").map(({ kind }) => kind));
      owner.send({ to: "wild", trigger: "feed" });
    };
    const match = {
      ...doing({ update: [{ set: { wild: "count(wild)" } }] }),
      params: { wild: 0 },
      kind: { role: "match" },
    };
    const world = worldOf(
      { ...beasts(1000), tame: { ...beast, kind: {} }, keeper: doing({ enter: ["look"] }), match },
      { code: { actions: { look } } },
    );
    const ids = ["beast900", "beast2", "tame", "keeper"].flatMap((kind, n) => world.spawn(kind, 1, 100 + 50 * n, 100));
    steps(world, 3);
    assert.deepEqual(seen, [["beast2", "beast900"]]);
    assert.deepEqual(
      ids.slice(0, 3).map((id) => world.entity(id).params.fed),
      [1, 1, 0],
    );
    assert.equal(world.match.params.wild, 2);
  });

  it("is saved and goes on with the same hashes", () => {
    const world = steps(worldOf(beasts(1000)), 7);
    world.spawn("beast700", 1, 200, 100);
    const restored = World.restore(world.rules, steps(world, 2).save());
    for (const one of [world, restored]) steps(one, 3).spawn("beast701", 1, 200, 100);
    for (const max of [64, Infinity]) assert.equal(hashWorld(restored, max), hashWorld(world, max));
  });

  it("tells a client the kind of each", async () => {
    const queueOf = () => ({ size: 0, next: () => undefined, peek: () => [] });
    const session = new Session(worldOf(beasts(1000)).rules, { seed: 1, maxInView: 512, queueOf });
    await session.ready;
    session.join("ann");
    const [id] = session.world.spawn("beast999", 1, 200, 100);
    const state = new GameState();
    const decoder = new Decoder(state);
    const client = {
      sessionId: "ann",
      state: ClientState.JOINED,
      raw: (bytes) => decoder.decode(bytes, { offset: HEADER_BYTES }),
    };
    client.raw(session.serializer.getFullState(client, { sNow: 0 }));
    session.tick();
    session.beforePatch(() => false);
    session.serializer.applyPatches([client], session.state, { sNow: 0 });
    assert.equal(state.kinds[state.entities.get(id).kind].name, "beast999");
  });
});

describe("A kind that has had no members for a while", () => {
  const match = {
    params: { round: 0 },
    states: {
      day: { update: [{ set: { round: "round + 1" } }], transitions: [{ after: "0.2s", to: "night" }] },
      night: { transitions: [{ after: "0.2s", to: "day" }] },
    },
    kind: { role: "match" },
  };
  const moth = {
    params: { born: 0 },
    ...doing({
      enter: [{ set: { born: "match.round" } }, { walk: 50 }],
      transitions: [{ after: "0.1s", when: "in(match.night)", do: ["despawn"] }],
    }),
  };

  for (const checkEvery of [1, 13]) {
    it(`is as if it had been stepped, when looked at every ${checkEvery} ticks`, () => {
      const [world, plain] = [0, 1].map(() => worldOf({ moth, match }));
      plain.npcs.active.beginTick = () => plain.npcs.pools;
      let idleTicks = 0;
      for (let tick = 1; tick <= 200; tick++) {
        for (const one of [world, plain]) {
          one.step();
          // NPCs read the match as it was when the tick began.
          if (tick % 5 === 0) one.set("match", "round", -tick);
          if (tick % 25 === 0) one.spawn("moth", 2, 200, 100);
        }
        idleTicks += Number(world.npcs.active.hasIdle);
        assert.deepEqual([world.moves, ...world.entities()], [plain.moves, ...plain.entities()]);
        if (tick % checkEvery !== 0) continue;
        assert.equal(hashWorld(tick % 2 ? world : World.restore(world.rules, world.save())), hashWorld(plain));
      }
      assert.ok(idleTicks > 100);
    });
  }
});
