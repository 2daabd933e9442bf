import assert from "node:assert/strict";
import { join } from "node:path";
import { watchMachine } from "tickstate/content";
import { defineMachine, Population } from "tickstate/fsm";
import { write } from "../support/files.js";
import { project } from "../support/project.js";
import { until } from "../support/wait.js";

function running(id, code) {
  const population = new Population(defineMachine({ id, params: { n: 0 }, states: { a: null } }, code));
  population.set(population.spawn(), "n", 5);
  return population;
}

function stepped(population) {
  population.step();
  return [population.states(0)[0], population.get(0, "n")];
}

describe("watchMachine", () => {
  let watching, events;
  const options = { onReload: ({ id }) => events.push(id), onError: ({ message }) => events.push(message) };
  const save = async (files, folder) => {
    events = [];
    write(files, folder);
    await until(() => events.length > 0);
    return events.join();
  };
  afterEach(() => watching?.close());

  it("reloads YAML with each population's own code, and changes none if one cannot take it", async () => {
    const yaml = (enter) =>
      `id: m\nparams: { n: 0 }\nstates:\n  a: { transitions: [{ to: b, when: n > 0 }] }\n  b: { enter: [${enter}] }`;
    const folder = write({ "m.yaml": yaml("") });
    const add = (amount) => (self) => self.set("n", self.get("n") + amount);
    const both = [running("m", { actions: { add: add(1), only: add(0) } }), running("m", { actions: { add: add(2) } })];
    watching = await watchMachine(join(folder, "m.yaml"), both, options);

    assert.match(await save({ "m.yaml": yaml("only") }, folder), /m.yaml:5: error.*"only"/);
    assert.match(await save({ "m.yaml": yaml("respawn") }, folder), /m.yaml:5: error.*"respawn"/);
    assert.deepEqual(both.flatMap(stepped), ["a", 5, "a", 5]);
    await save({ "m.yaml": yaml("add") }, folder);
    assert.deepEqual(both.flatMap(stepped), ["b", 6, "b", 7]);
  });

  it("follows a module's imports, and gives each population the machine of its id", async () => {
    const folder = project({
      "m.ts": `import { defineMachine } from "tickstate/fsm";
        import { to } from "./to.js";
        const states = (name: string) => ({ a: { transitions: [{ to: name, when: "go" }] }, [name]: null });
        const code = { guards: { go: () => true } };
        export const one = defineMachine({ id: "x", params: { n: 0 }, states: states(to) }, code);
        export const two = defineMachine({ id: "y", params: { n: 0 }, states: states(to + to) }, code);`,
      "to.ts": 'export const to = "b";',
    });
    const populations = new Set([running("x")]);
    watching = await watchMachine(join(folder, "m.ts"), () => populations, options);
    populations.add(running("y"));

    assert.match(await save({ "to.ts": 'export { to } from "./later.js";' }, folder), /to.ts:1: error/);
    assert.equal(await save({ "later.ts": 'export const to = "c";' }, folder), "x,y");
    assert.deepEqual([...populations].flatMap(stepped), ["c", 5, "cc", 5]);
  });

  it("watches a base file while there is no population yet", async () => {
    const folder = write({ "m.yaml": "extends: base.yaml\nid: m", "base.yaml": "id: base\nstates: { a: null }" });
    const populations = [];
    watching = await watchMachine(join(folder, "m.yaml"), () => populations, options);
    populations.push(running("m"), running("m"));
    assert.equal(await save({ "base.yaml": "id: base\nparams: { n: 0 }\nstates: { b: null }" }, folder), "m,m");
    assert.deepEqual(populations.flatMap(stepped), ["b", 5, "b", 5]);
  });

  it("rejects a wrong path at once", async () => {
    await assert.rejects(watchMachine(join(write({}), "m.yaml"), running("m")), /no such file/);
  });
});
