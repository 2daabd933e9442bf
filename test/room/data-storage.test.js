import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadGame } from "tickstate/content";
import { replay, SeekableRecording } from "../../dist/src/game/index.js";
import { folderWith, ODD_BAG, reacting } from "../support/games/data-game.js";
import { gameWith, write } from "../support/files.js";
import { leaveAll, leavesFile, stay, stop } from "../support/kept.js";
import { freePort, serve, stopAll } from "../support/processes.js";
import { until } from "../support/wait.js";

const CODE = `
import { appendFileSync } from "node:fs";
const profile = { bag: JSON.parse(${JSON.stringify(JSON.stringify(ODD_BAG))}), log: [{ said: "joined" }] };
export const onJoin = () => ({ params: profile });
export const onLeave = ({ params }) => appendFileSync(process.env.LEAVES, JSON.stringify(params) + "\\n");
export const tasks = { fetch: async () => ({ titles: ["Sir", "é\\ud83d"] }) };
`;
const machine = {
  params: { bag: { map: "number" }, log: { list: { said: "" } }, titles: { list: "text" } },
  sync: { bag: "owner", log: "room", titles: "view" },
  triggers: [{ fetched: { titles: { list: "text" } } }, { buy: { item: "", gifts: { map: "number" } } }],
  states: {
    loading: {
      invoke: { task: "fetch", done: "fetched" },
      transitions: [{ on: "fetched", to: "idle", do: [{ set: { titles: "fetched.titles" } }] }],
    },
    ...reacting({
      buy: [
        { set: { "bag[buy.item]": "items[buy.item].pack + buy.gifts['__proto__']" } },
        { add: { log: { said: "buy.item" } } },
      ],
    }).states,
  },
};
const GIFTS = JSON.parse('{ "__proto__": 100 }');
const TITLES = ["Sir", "é\ufffd"];

describe("Text, lists, maps and tables in a served room", () => {
  after(() => (leaveAll(), stopAll()));

  it("come from hooks, tasks and commands, follow an edit, outlive a kill, and replay", async () => {
    const tables = { items: { file: "items.csv", public: true } };
    const files = { "items.csv": "name,pack\narrow,10\nnail,50\n" };
    const folder = gameWith(
      folderWith({ player: { machine }, commands: ["buy"], code: CODE, tables, files }),
      {},
      "shop",
    );
    const [record, state, port, leaves] = [write({}), write({}), await freePort(), leavesFile()];
    const flags = ["--watch", `--port=${port}`, `--record=${record}`, `--state=${state}`];
    const up = () => serve([folder, ...flags], { LEAVES: leaves.path, TICKSTATE_NO_STATE: "" });
    let server = await up();
    const ada = await stay(server.url, "shop");
    await until(() => ada.me.states[0] === "idle");
    assert.deepEqual(ada.me.params, { bag: ODD_BAG, log: [{ said: "joined" }], titles: TITLES });
    await ada.fire("buy", { item: "arrow", gifts: GIFTS });
    await until(() => ada.me.params.bag.arrow === 110);
    const boughtAt = ada.tick;

    writeFileSync(join(folder, "items.csv"), "name,pack\narrow,10\nnail,60\n");
    await until(() => ada.tables.items.nail.pack === 60);
    assert.deepEqual(await ada.fire("buy", { item: "nail" }, { details: true }), { taken: true, kept: true });
    await ada.fire("buy", { item: "arrow", gifts: GIFTS });
    await stop(server, "SIGKILL");
    server = await up();
    await until(() => ada.isBack());
    const log = ["joined", "arrow", "nail", "arrow"].map((said) => ({ said }));
    const params = { bag: { ...ODD_BAG, arrow: 110, nail: 60 }, log, titles: TITLES };
    assert.deepEqual([ada.me.params, ada.predicted.params], [params, params]);
    assert.doesNotMatch(server.stderr, /another way/);
    const { id } = ada.me;
    await ada.leave();
    assert.deepEqual(await until(() => leaves.read()[0]), params);
    await stop(server, "SIGTERM");

    const { code } = await loadGame(folder);
    const recordings = readdirSync(record).map((name) => join(record, name));
    const results = recordings.map((file) => replay(file, { code }));
    assert.deepEqual(
      results.map(({ differsAt }) => differsAt),
      [undefined, undefined],
    );
    const killed = results.findIndex(({ complete }) => !complete);
    const recording = new SeekableRecording(recordings[killed], { code });
    await recording.indexed;
    const bagAt = (tick) => recording.seek(tick).world.find(id).param("bag");
    assert.deepEqual([bagAt(results[killed].ticks), bagAt(boughtAt)], [params.bag, { ...ODD_BAG, arrow: 110 }]);
    recording.close();
  });
});
