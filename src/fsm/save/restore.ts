import type { Population } from "../run/population.js";
import { Status } from "../store/store.js";
import { Migration } from "./migrate.js";
import { type Legend, type Table, tableOf } from "./table.js";

/** A population as it is stored, to be read with the legend of its machine. */
export interface SavedPopulation extends Table {
  /** The tasks of active states that have given their results. All others start again. */
  finishedTasks: [id: number, state: string, task: string][];
}

/** The result shares the population's arrays, so it is valid only until the population changes. */
export function savePopulation(population: Population): SavedPopulation {
  const { store, tasks, scheduler } = population;
  scheduler.assertIdle("save");
  return { ...tableOf(store), finishedTasks: tasks.finished() };
}

/** Fills an empty population one instance at a time, so that the caller can spread the work. */
export class Restoration {
  private readonly migration: Migration;
  private readonly finishedTasks = new Map<number, SavedPopulation["finishedTasks"]>();

  constructor(
    private readonly population: Population,
    legend: Legend,
    private readonly saved: SavedPopulation,
  ) {
    this.migration = new Migration(legend, saved, population.store);
    for (const task of saved.finishedTasks) {
      this.finishedTasks.set(task[0], [...(this.finishedTasks.get(task[0]) ?? []), task]);
    }
  }

  /** Restores an instance's values. Call it for every id before any `takeStates`. */
  takeValues(id: number): void {
    this.migration.takeValues(id);
  }

  /**
   * Restores an instance's states. Actions run only for a state that it was not in. With `unfreeze`, a frozen one runs
   * again.
   */
  takeStates(id: number, unfreeze: boolean): void {
    const { store, scheduler, tasks } = this.population;
    scheduler.within(id, (run) => {
      this.migration.takeStates(run);
      if (!unfreeze && this.saved.status[id] === Status.Frozen) store.status[id] = Status.Frozen;
      for (const [, state, task] of this.finishedTasks.get(id) ?? []) tasks.markFinished(id, state, task);
    });
  }
}
