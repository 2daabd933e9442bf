import { Coverage, isModule, readCases, runCase, Sources } from "../content/internal.js";
import { oneLine } from "../fsm/internal.js";
import { ReportedFailure } from "./failure.js";
import { filesIn, isFolder, roomFileAbove, scopeFor, TEST_FILE } from "./files.js";

export async function test(paths: string[], options: { module?: string; coverage?: boolean }): Promise<void> {
  const files = paths.flatMap((path) => (isFolder(path) ? filesIn(path, TEST_FILE) : [path]));
  if (files.length === 0) throw new Error(`There is no *.test.yaml in ${paths.join(", ")}.`);
  const code = files.find(isModule);
  if (code) throw new Error(`${code} is a module. Name a *.test.yaml whose cases have it as their machine.`);
  const sources = new Sources();
  const cases = [];
  for (const file of files) {
    const scope = await scopeFor(file, options.module, sources);
    if (scope) cases.push(...(await readCases(file, scope, sources, roomFileAbove(file))));
  }

  const coverage = options.coverage ? new Coverage() : undefined;
  let failed = 0;
  for (const one of sources.assertClean(cases)) {
    const failure = runCase(one, sources, coverage);
    console.log(`${failure ? "FAIL" : "ok  "} ${oneLine(one.name)}`);
    if (!failure) continue;
    failed++;
    console.log(oneLine(`     ${failure.file}:${failure.line}: ${failure.message}`));
    for (const transition of failure.transitions.length > 0 ? failure.transitions : ["no transition was taken"])
      console.log(`       ${transition}`);
  }
  for (const { id, states, transitions, missed } of coverage?.report(sources) ?? []) {
    const counts = `${states.reached} of ${states.all} states and ${transitions.reached} of ${transitions.all} transitions`;
    console.log(oneLine(`${id}: the cases reach ${counts}.`));
    for (const { file, line, what } of missed)
      console.log(oneLine(`     ${file ? `${file}:${line}: ` : ""}not reached: ${what}`));
  }
  console.log(`${cases.length - failed} passed, ${failed} failed`);
  if (failed > 0) throw new ReportedFailure();
}
