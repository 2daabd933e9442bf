import assert from "node:assert/strict";
import fc from "fast-check";
import { arbitraryGame } from "../support/generated/arbitrary-game.js";
import { forAll } from "../support/generated/properties.js";
import { smallGame } from "../support/games/small-game.js";
import { playSession, withClients } from "../support/generated/viewed-session.js";

const hide = { showTo: "allies" };
const SHIFTS = [
  [hide],
  [hide],
  [{ showTo: "everyone" }],
  [{ team: "red" }],
  [{ team: "heroes" }],
  [{ teleport: "camp" }],
];
const shifts = fc.array(fc.tuple(fc.constantFrom(...SHIFTS), fc.constantFrom("0.05s", "0.1s..0.6s")), {
  minLength: 2,
  maxLength: 5,
});

/** A generated game in which each state of a kind also hides, shows or changes team as it is entered. */
const stealthGame = fc.tuple(arbitraryGame, fc.array(shifts, { minLength: 4, maxLength: 4 })).map(([game, all]) => {
  const kinds = game.data.kinds.map((kind, index) => {
    const { definition } = kind;
    if (kind.role === "match" || !definition.states) return kind;
    const states = Object.entries(definition.states).map(([name, state], at, list) => {
      const [actions, after] = all[index][at % all[index].length];
      const onward = { to: list[(at + 1) % list.length][0], after };
      const { enter = [], transitions = [] } = state ?? {};
      return [name, { ...state, enter: [...enter, ...actions], transitions: [...transitions, onward] }];
    });
    return { ...kind, definition: { ...definition, states: Object.fromEntries(states) } };
  });
  const joins = ["q", "r"].map((player) => ({ command: { op: "join", player }, ticks: 7 }));
  return { ...game, script: [...joins, ...game.script], data: { ...game.data, kinds } };
});

/** Notes in `client.written` each entity that the decoder writes a field of, even one that the same message removes. */
function listen(client) {
  client.written = new Set();
  client.decoder.triggerChanges = (changes) => {
    for (const { ref, field } of changes) if ("movedAt" in ref && "ref" in ref && field) client.written.add(ref);
  };
}

describe("A hidden entity", () => {
  it("is in no message to another team, and in every view of its own, through joins, returns and changes of team", async () => {
    const counts = { kept: 0, allied: 0, taken: 0, back: 0 };
    const check = (world, client) => {
      const { name, decoder, roster } = client;
      const { width, height } = world.rules.data.view;
      const me = world.find(name);
      const held = [...decoder.root.refs.values(), ...(client.written ?? [])].map(({ ref }) => ref);
      const listed = new Set([...decoder.state.players.values()]);
      const withheld = new Set();
      for (const { id, ref, x, y, team } of world.entities()) {
        const { hidden } = world.find(id);
        const wire = decoder.state.entities.get(id);
        if (hidden && team !== me.team) {
          const isListed = [...listed].some((player) => player.ref === ref);
          assert.equal(held.filter((one) => one === ref).length, Number(isListed), `${id} in tick ${world.tick}`);
          assert.ok(!roster.entities.has(id));
          if (Math.abs(x - me.x) > width / 2 || Math.abs(y - me.y) > height / 2) continue;
          withheld.add(ref);
          counts[client.before.has(ref) ? "taken" : "kept"]++;
        } else if (wire?.ref === ref) {
          assert.deepEqual(
            [wire.hidden ?? false, roster.entities.get(id).x, roster.entities.get(id).y],
            [hidden, x, y],
          );
          if (hidden) counts.allied++;
          if (client.withheld?.has(ref)) counts.back++;
        } else if (id === name || (width > 1000 && hidden && client.before.has(ref)))
          assert.ok(
            id !== name && (Math.abs(x - me.x) > width / 2 || Math.abs(y - me.y) > height / 2),
            `${id} is lost`,
          );
      }
      client.withheld = withheld;
      listen(client);
    };
    await forAll(stealthGame, 30, (game) => playSession(game, withClients(game.data, check, 23)));
    for (const [what, count] of Object.entries(counts)) assert.ok(count > 50, `${what}: ${count}`);
  });

  for (const world of ["side", "top", "none"]) {
    it(`goes and comes back in the very next patch, with world: ${world}`, async () => {
      const machine = {
        params: { hp: 9, word: "psst" },
        sync: { word: "view" },
        triggers: ["hide", "show", "red", "blue"],
        transitions: [
          { on: "hide", do: [hide] },
          { on: "show", do: [{ showTo: "everyone" }] },
          ...["red", "blue"].map((team) => ({ on: team, do: [{ team }] })),
        ],
      };
      const settings = world === "none" ? { map: undefined, spawns: undefined } : {};
      const { data } = await smallGame({
        world,
        teams: ["red", "blue"],
        patchEvery: 1,
        player: { machine, team: "red" },
        npcs: { spy: { machine, team: "blue" } },
        ...settings,
      });
      /** Who is told what, and then whom `p` and `q` see. A capital is one that they know to be hidden. */
      const story = [
        ["q", "blue", "pqs", "pqs"],
        ["spy-0", "hide", "pq", "pqS"],
        ["q", "hide", "p", "pQS"],
        ["p", "blue", "pQS", "pQS"],
        ["spy-0", "red", "pQ", "pQ"],
        ["q", "red", "p", "pQS"],
        ["p", "hide", "P", "QS"],
        ["spy-0", "show", "Ps", "Qs"],
        ["q", "show", "Pqs", "qs"],
      ];
      const seen = { p: [], q: [] };
      const check = ({ tick }, { name, decoder, roster }) => {
        const letters = [...decoder.state.entities]
          .sort()
          .map(([[id], { hidden }]) => (hidden ? id.toUpperCase() : id));
        if (tick <= story.length) seen[name].push(letters.join(""));
        for (const { params, hp } of roster.entities.values()) assert.deepEqual([params.word, hp], ["psst", 9]);
      };
      const watch = (session) => {
        const afterTick = withClients(data, check)(session);
        const tell = ([entity, trigger]) => session.command({ op: "fire", entity, trigger, fields: {} });
        session.command({
          op: "spawn",
          kind: "spy",
          count: 1,
          ...(world === "none" ? { x: 0, y: 0 } : { x: 100, y: 128 }),
        });
        session.join("q");
        tell(story[0]);
        return () => {
          afterTick();
          if (session.world.tick < story.length) tell(story[session.world.tick]);
        };
      };
      await playSession({ data, seed: 1, script: [] }, watch);
      assert.deepEqual(seen, { p: story.map((line) => line[2]), q: story.map((line) => line[3]) });
    });
  }
});
