import { setTimeout as delay } from "node:timers/promises";
import { log } from "../../server/internal.js";
import { RecordingsCap } from "./recordings-cap.js";

const TRIM_EVERY_MS = 2000;

/** Trims the folder until `signal` aborts. A lasting problem is logged once. */
export async function keepRecordingsWithin(folder: string, maxBytes: number, signal: AbortSignal): Promise<void> {
  const cap = new RecordingsCap(folder, maxBytes);
  const trim = async () => {
    const bytes = await cap.trim((file) => log.info({ file }, "Deleted a recording, for --max-record-bytes."));
    if (bytes > maxBytes) throw new Error("those that are left are still being written, or cannot be deleted");
  };
  let lastProblem: string | undefined;
  while (!signal.aborted) {
    const problem = await trim().then(
      () => undefined,
      (error: Error) => error.message,
    );
    if (problem && problem !== lastProblem) log.warn("Cannot keep recordings within --max-record-bytes: %s.", problem);
    lastProblem = problem;
    await delay(TRIM_EVERY_MS, undefined, { ref: false });
  }
}
