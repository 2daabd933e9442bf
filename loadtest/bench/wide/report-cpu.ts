// Loaded before a command, to tell the benchmark its CPU time as it ends.
import { writeSync } from "node:fs";
import { isMainThread } from "node:worker_threads";
import { cpuNow } from "./case.js";

const REPORT_FD = 3;

// A process that the command forks has no such pipe.
process.execArgv = [];
if (isMainThread) {
  process.on("exit", () => writeSync(REPORT_FD, `${cpuNow()}`));
  // A signal that nothing listens for ends a process without that event.
  process.on("SIGTERM", () => process.listenerCount("SIGTERM") === 1 && process.exit());
}
