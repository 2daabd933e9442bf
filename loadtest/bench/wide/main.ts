/* Times all that users call, at three sizes. A case runs if it has each of the words given, as in `action top code`;
   `save,restore` means either. With --quick, only the smallest size runs. */
import { parseArgs } from "node:util";
import { describeHardware } from "../../hardware.js";
import { Child } from "../../processes.js";
import { GROUPS } from "./groups.js";
import { formatResults, formatWorst, type Result } from "./report.js";
import type { Job, Outcome } from "./worker.js";

const { positionals: words, values } = parseArgs({ allowPositionals: true, options: { quick: { type: "boolean" } } });

function isChosen(group: string, name: string): boolean {
  const own = [group, ...name.split(/,? /)];
  return words.every((word) => word.split(",").some((one) => own.includes(one)));
}

const results: Result[] = [];
console.log(describeHardware());
for (const [group, load] of Object.entries(GROUPS)) {
  const { title, cases, isIsolated } = await load();
  const chosen = cases.filter(({ name }) => isChosen(group, name));
  if (chosen.length === 0) continue;
  const [start, first] = [performance.now(), results.length];
  for (const batch of isIsolated ? chosen.map((one) => [one]) : [chosen]) {
    const worker = new Child(new URL("./worker.js", import.meta.url));
    for (const one of batch) {
      const job: Job = { group, name: one.name, sizes: values.quick ? one.sizes.slice(0, 1) : one.sizes };
      results.push({ ...one, ...job, ...(await worker.ask<Outcome>("costs", job)) });
    }
    await worker.stop("SIGTERM");
  }
  const seconds = Math.round((performance.now() - start) / 1000);
  console.log(`\n${group}: ${title} (measured in ${seconds} s)\n${formatResults(results.slice(first))}`);
}

if (results.length === 0) throw new Error(`No case has those words. The groups are ${Object.keys(GROUPS).join(", ")}.`);
console.log(formatWorst(results));
for (const { group, name, error } of results) {
  if (error === undefined) continue;
  console.error(`FAIL ${group} ${name}: ${error}`);
  process.exitCode = 1;
}
