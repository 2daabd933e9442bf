import assert from "node:assert/strict";
import Ajv from "ajv";
import { jsonSchemas } from "../../dist/src/content/internal.js";
import { flags, layer, load, objects, picture, spawnsOf, warningsOf } from "../support/editors/maps.js";

const FLOOR = layer("Ground", ["1111", "1111", "1111", "1111"]);
const WALLS = layer("Walls", ["..2.", "..2.", "....", "...."]);
const WALLED = ["..#.", "..#.", "....", "...."];
const START = { kind: "player", x: 16, y: 70 };

const top = (room, { layers = [FLOOR, WALLS], files, ...map } = {}) =>
  load({ layers, ...map }, { room: { world: "top", solid: ["Walls"], spawns: [START], ...room }, files });
const doing = (action, params = "") => ({
  files: { "still.yaml": `id: still\nparams: { ${params} }\nstates: { up: { enter: [${action}] } }` },
});
const SIDE = { world: undefined };
const shoot = (angle) => `{ shoot: { damage: 1, speed: 9, range: 9, angle: ${angle} } }`;

describe("A map seen from above", () => {
  it("blocks only where its walls are named", async () => {
    const game = await top();
    assert.deepEqual([picture(game), warningsOf(game)], [WALLED, ""]);
  });

  it("blocks where its tiles are marked, and has no platforms", async () => {
    const tiles = [{ platform: true }, { collides: true }].map((marks, id) => ({ id, properties: flags(marks) }));
    assert.deepEqual(picture(await top({ solid: undefined }, { tilesets: [{ name: "Town", tiles }] })), WALLED);
  });

  it("gets one message with the remedy if nothing is solid, unless that is meant", async () => {
    assert.equal(
      warningsOf(await top({ solid: undefined })),
      'No tile of the map is solid, so nothing blocks. To choose what blocks, write solid: ["Walls"] in the room file.',
    );
    assert.equal(warningsOf(await top({ solid: [] })), "");
  });

  it("is not told to make walls of a layer of spawns", async () => {
    const spawns = objects("spawns", [{ type: "player", x: 16, y: 70, point: true }]);
    assert.match(warningsOf(await top({ solid: undefined }, { layers: [FLOOR, spawns] })), /solid: \["Ground"\]/);
  });

  it("leaves a spawn where it is put, and warns of one in a wall", async () => {
    assert.deepEqual(spawnsOf(await top()), [["player", 16, 70]]);
    assert.match(warningsOf(await top({ spawns: [{ ...START, x: 80, y: 40 }] })), /overlaps a wall.*box above/);
    await assert.rejects(top({ spawns: [{ ...START, y: -5 }] }), /outside the map/);
  });

  it("has paths in two dimensions", async () => {
    const points = [
      { x: 10, y: 20 },
      { x: 30, y: 90 },
    ];
    const things = objects("Things", [
      { id: 1, type: "slime", x: 5, y: 6, polyline: points },
      { id: 2, type: "slime", x: 20, y: 100, point: true, properties: flags({ path: 3 }) },
      { id: 3, x: 20, y: 80, width: 60, height: 40 },
    ]);
    const spawns = [START, { kind: "slime", x: 16, y: 70, path: points }];
    const pathsIn = async (room) => {
      const { data } = await top({ spawns, ...room }, { layers: [FLOOR, WALLS, things] });
      return data.spawns.filter(({ path }) => path).map(({ path, pathY }) => `${path} ${pathY}`);
    };
    assert.deepEqual(await pathsIn(), ["15,35 26,96", "20,80,80,20 80,80,120,120", "10,30 20,90"]);
    assert.deepEqual(await pathsIn(SIDE), ["15,35 undefined", "20,80 undefined", "10,30 undefined"]);
  });
});

describe("The room file's settings for aiming and for a view from above", () => {
  it("give W and S to up and down, unless they are bound", async () => {
    const upAndDown = async (room) => {
      const { up, down } = (await top(room)).data.keys;
      return `${up} ${down}`;
    };
    assert.equal(await upAndDown(), "ArrowUp,KeyW ArrowDown,KeyS");
    assert.equal(await upAndDown({ buttons: { wave: ["KeyW", "Mouse4"] } }), "ArrowUp ArrowDown,KeyS");
    assert.equal(await upAndDown({ keys: { up: ["KeyS"] } }), "KeyS ArrowDown");
    assert.equal(await upAndDown(SIDE), "ArrowUp ArrowDown");
  });

  it("give rewind in seconds", async () => {
    const written = [undefined, "0ms", 0, "250ms", "0.2s", "1 s"];
    const games = await Promise.all(written.map((rewind) => top({ rewind })));
    assert.deepEqual(
      games.map(({ data }) => data.rewind),
      [0.5, 0, 0, 0.25, 0.2, 1],
    );
  });

  it("allow an aim, toTarget and follow", async () => {
    const actions = `${shoot("aim + 5")}, ${shoot("toTarget")}, { follow: 9 }`;
    const game = await top({ aim: true }, doing(actions, "aim: 0"));
    assert.deepEqual([game.data.aim, warningsOf(game)], [true, ""]);
  });

  it("are in the JSON Schema", () => {
    const fits = new Ajv({ strict: false }).compile(jsonSchemas().room);
    const spawns = [{ ...START, path: [{ x: 1, y: 2 }] }];
    const room = { world: "top", map: "m", player: { machine: "p" }, aim: true, buttons: { fire: ["Mouse0"] }, spawns };
    assert.deepEqual(
      ["250ms", 0, 250, "soon"].map((rewind) => fits({ ...room, rewind })),
      [true, true, false, false],
    );
  });

  it("warn of gravity, and of an NPC's aim", async () => {
    const npcs = { bat: { machine: "still.yaml", gravity: 0, width: 8, height: 8 } };
    const spawns = [START, { ...START, kind: "bat" }];
    const said = warningsOf(await top({ aim: true, npcs, spawns }, doing(shoot("aim"), "aim: 0")));
    assert.match(said, /nothing falls or flies/);
    assert.match(warningsOf(await top({ gravity: 9 })), /nothing falls or flies/);
    assert.match(said, /Only a player has an aim/);
  });

  for (const [room, machine, expected] of [
    [{ rewind: "1001ms" }, {}, /0ms to 1s/],
    [{ rewind: 500 }, {}, /0ms to 1s/],
    [{ rewind: "-1s" }, {}, /0ms to 1s/],
    [{ buttons: { fire: ["MouseLeft"] } }, {}, /not a mouse button.*Mouse0/s],
    [{ buttons: { aim: ["Mouse2"] } }, {}, /"aim" is a sense/],
    [{ spawns: [{ ...START, path: [1, 2] }] }, {}, /needs both x and y/],
    [{ world: "none", map: undefined, solid: undefined, aim: true }, {}, /no bodies to aim/],
    [{}, doing("{ jump: 9 }"), /there is no jump/],
    [SIDE, doing("{ follow: 9 }"), /follow needs world: top/],
    [{}, doing(shoot("aim"), "aim: 0"), /do not aim.*aim: true/s],
    [{ aim: true }, doing(shoot("aim")), /"aim" is neither.*declare it under params/s],
    [{}, doing(shoot("totarget")), /Did you mean "toTarget"/],
  ]) {
    it(`refuse ${JSON.stringify(room)} with ${expected}`, () => assert.rejects(top(room, machine), expected));
  }
});
