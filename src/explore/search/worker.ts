// A thread of the search.
import { on } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { rollOut } from "../play/rollout.js";
import { loadSubject } from "../subject.js";

const subject = await loadSubject(workerData);
for await (const [job] of on(parentPort!, "message")) parentPort!.postMessage(await rollOut(subject, job));
