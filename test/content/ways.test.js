import assert from "node:assert/strict";
import Ajv from "ajv";
import { World } from "tickstate/world";
import { jsonSchemas } from "../../dist/src/content/internal.js";
import { warningsOf } from "../support/editors/maps.js";
import { smallGame, steps } from "../support/games/small-game.js";

const TOP = { world: "top" };
const NONE = { world: "none", map: undefined };
const doing = (action, params = {}) => ({ machine: { params, states: { up: { enter: [action] } } } });
const moving = (goal, params) => doing({ moveTo: { speed: 90, ...goal } }, params);
const POINTING = moving({ x: "pointerX", y: "pointerY" }, { pointerX: 0, pointerY: 0 });
const WELL = [{ name: "well", x: 200, y: 128, point: true }];
const withNpc = (imp) => ({ npcs: { imp }, spawns: [{ kind: "imp", x: 96, y: 128 }] });

describe("The checks of pointer, moveTo and spacing", () => {
  it("allow a pointer, a point, a place, a ref, and x alone from the side", async () => {
    for (const settings of [
      { ...TOP, pointer: true, player: POINTING },
      { ...TOP, objects: WELL, player: moving({ place: "well" }) },
      { ...TOP, player: moving({ place: "target" }, { target: 0 }) },
      { player: moving({ x: 200 }) },
      { player: { spacing: 30 }, ...withNpc({ spacing: 20 }) },
    ]) {
      const game = await smallGame(settings);
      assert.deepEqual([warningsOf(game), game.data.pointer], ["", settings.pointer]);
    }
  });

  it("are in the JSON Schemas", () => {
    const [fitsRoom, fitsMachine] = ["room", "machine"].map((of) =>
      new Ajv({ strict: false }).compile(jsonSchemas()[of]),
    );
    const room = (pointer, spacing) => fitsRoom({ map: "m", player: { machine: "p", spacing }, pointer });
    assert.deepEqual([room(true, 20), room("mouse", 20), room(true, 0)], [true, false, false]);
    assert.deepEqual([fitsMachine(POINTING.machine), fitsMachine(moving({ to: 1 }).machine)], [true, false]);
  });

  it("leave the pointer's names to a game with no pointer", async () => {
    const params = { pointerX: false, pointers: 0 };
    const machine = {
      params,
      tuning: { pointerY: 1 },
      states: { a: { transitions: [{ to: "b", when: "pointerX and pointers > pointerY" }] }, b: {} },
    };
    const { warnings } = await smallGame({ player: { machine } });
    assert.deepEqual(
      warnings.map(({ message }) => message),
      ['Players do not point in this game, so the world does not set "pointerX".'],
    );
  });

  it("leave a game's own moveTo to it", async () => {
    const code = "export const actions = { moveTo: (self, { gold }) => self.set('gold', gold) };";
    const world = new World(await smallGame({ ...TOP, code, player: doing({ moveTo: { gold: 7 } }, { gold: 0 }) }));
    world.join("ada");
    assert.equal(steps(world, 1).entity("ada").params.gold, 7);
  });

  for (const [settings, file, expected] of [
    [{ player: POINTING }, "player.json", /do not point.*Write pointer: true/],
    [{ pointer: true, ...withNpc(POINTING) }, "imp.json", /Only a player has a pointer/],
    [{ player: { spacing: 20 } }, "room.json", /no NPC has spacing.*Give spacing/],
    [{ ...NONE, ...withNpc({ spacing: 20 }) }, "room.json", /no bodies to keep apart.*Remove spacing/],
    [{ ...NONE, player: moving({ x: 1, y: 1 }) }, "player.json", /no bodies to moveTo/],
  ]) {
    it(`warn with ${expected}`, async () => {
      const game = await smallGame(settings);
      assert.match(warningsOf(game), expected);
      assert.ok(game.warnings.every((warning) => warning.file.endsWith(file) && warning.line > 1));
    });
  }

  for (const [settings, expected] of [
    [{ ...NONE, pointer: true }, /room.json:\d+.*nothing to point at.*Remove pointer/s],
    [{ pointer: true, buttons: { pointerX: ["KeyP"] } }, /room.json:\d+.*"pointerX" is a sense/s],
    [{ pointer: true, player: doing("stop", { pointerX: false }) }, /sets "pointerX" to a number/],
    [{ player: moving({ x: "pointerX" }) }, /declare it under params, with pointer: true/],
    [{ player: moving({}) }, /player.json:\d+.*nowhere to go.*Give x and y, or a place/s],
    [{ ...TOP, player: moving({ x: 1 }) }, /needs both x and y.*Add y/s],
    [{ objects: WELL, player: moving({ x: 1, place: "well" }) }, /x and y, or else a place/],
    [{ objects: WELL, player: moving({ place: "wel" }) }, /"wel" is no object.*Did you mean "well"/s],
    [{ player: moving({ x: 1, speed: undefined }) }, /player.json:\d+.*speed/s],
    [{ player: moving({ x: 1, speed: 0 }) }, /speed above 0.*use stop/s],
    [withNpc({ spacing: 0 }), /room.json:\d+.*from 1 to 512, such as 20/s],
    [withNpc({ spacing: true }), /from 1 to 512, such as 20/],
  ]) {
    it(`refuse with ${expected}`, () => assert.rejects(smallGame(settings), expected));
  }
});
