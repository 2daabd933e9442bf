// The process in which cases run. It is asked for one at a time.
import type { Cost } from "./case.js";
import { GROUPS } from "./groups.js";

export interface Job {
  group: string;
  name: string;
  sizes: number[];
}

export interface Outcome {
  /** One for each size, up to any that failed. */
  costs: Cost[];
  error?: string;
}

async function run({ group, name, sizes }: Job): Promise<Outcome> {
  const { measure } = (await GROUPS[group]()).cases.find((one) => one.name === name)!;
  const costs: Cost[] = [];
  try {
    for (const size of sizes) costs.push(await measure(size));
    return { costs };
  } catch (error) {
    return { costs, error: (error as Error).message };
  }
}

process.on("message", async (job: Job) => process.send!(await run(job)));
// An exit removes its files, and ends the servers that it started.
for (const event of ["disconnect", "SIGTERM", "SIGINT"]) process.on(event, () => process.exit());
