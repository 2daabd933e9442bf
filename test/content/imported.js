import { join } from "node:path";
import { loadMachine } from "tickstate/content";
import { Population } from "tickstate/fsm";
import { importController } from "../../dist/src/content/internal.js";
import { write } from "../support/files.js";
import { unityProject } from "../support/editors/unity.js";

export const CONTROLLER = "Assets/Hero/Hero.controller";

/** One instance of the imported machine, at 10 ticks a second. */
export function imported(controller, files = {}, file = CONTROLLER) {
  const folder = write(files, write(unityProject(controller)));
  const { yaml, warnings } = importController(join(folder, file));
  const machine = loadMachine(join(write({ "hero.yaml": yaml }, folder), "hero.yaml"));
  const heroes = new Population(machine, { tickRate: 10 });
  const id = heroes.spawn();
  const hero = {
    yaml,
    machine,
    heroes,
    warnings: warnings.map(({ message }) => message),
    get states() {
      return heroes.states(id).join(", ");
    },
    /** Sets each param, fires each trigger that is true, steps, and gives the states. */
    step(values = {}, count = 1) {
      for (const [name, value] of Object.entries(values)) {
        if (machine.model.params.has(name)) heroes.set(id, name, value);
        else heroes.fire(id, name);
      }
      for (let step = 0; step < count; step++) heroes.step();
      return hero.states;
    },
    /** How many steps it takes to leave its states. */
    stay(values) {
      const before = hero.states;
      for (let steps = 1; steps <= 200; steps++) if (hero.step(steps === 1 ? values : {}) !== before) return steps;
      return Infinity;
    },
    time: () => heroes.timeIn(id),
  };
  return hero;
}

export const oneLayer = (params, group) => ({ params, layers: { "Base Layer": group } });
export const ends = (state) => oneLayer({}, { states: { Act: { go: [{ to: "Done", exit: 1 }], ...state }, Done: {} } });
