import { Worker } from "node:worker_threads";
import { type Job, rollOut, type Rollout } from "../play/rollout.js";
import type { Address, Subject } from "../subject.js";

/** A thread has its next job waiting while it does one. */
const JOBS_PER_THREAD = 2;

interface Task {
  job: Job;
  resolve(rollout: Rollout): void;
  reject(error: Error): void;
}

/** Does jobs on several threads or, if one is asked for, on this one. */
export class Workers {
  private readonly threads: { worker: Worker; tasks: Task[] }[];
  private waiting: Task[] = [];
  private failure: Error | undefined;

  constructor(
    private readonly subject: Subject,
    address: Address,
    count: number,
  ) {
    this.threads = Array.from({ length: count > 1 ? count : 0 }, () => {
      const worker = new Worker(new URL("worker.js", import.meta.url), { workerData: address });
      const tasks: Task[] = [];
      worker.on("message", (rollout: Rollout) => {
        tasks.shift()!.resolve(rollout);
        this.deal();
      });
      worker.on("error", (error: Error) => this.fail(error));
      worker.on("exit", () => this.fail(new Error("A thread of the search has ended. Does the game's code exit?")));
      return { worker, tasks };
    });
  }

  /** Starts a job, and gives a call for its result. */
  start(job: Job): () => Promise<Rollout> {
    if (this.threads.length === 0) return () => rollOut(this.subject, job);
    const result = new Promise<Rollout>((resolve, reject) => this.waiting.push({ job, resolve, reject }));
    // It may never be asked for.
    result.catch(() => {});
    if (this.failure) this.fail(this.failure);
    this.deal();
    return () => result;
  }

  /** Forgets the jobs that no thread has yet. */
  cancel(): void {
    this.waiting = [];
  }

  async close(): Promise<void> {
    await Promise.all(this.threads.map(({ worker }) => worker.terminate()));
  }

  private deal(): void {
    for (let depth = 1; depth <= JOBS_PER_THREAD; depth++) {
      for (const { worker, tasks } of this.threads) {
        if (tasks.length >= depth || this.waiting.length === 0) continue;
        tasks.push(this.waiting.shift()!);
        worker.postMessage(tasks.at(-1)!.job);
      }
    }
  }

  private fail(error: Error): void {
    this.failure ??= error;
    for (const { reject } of [...this.waiting.splice(0), ...this.threads.flatMap(({ tasks }) => tasks)])
      reject(this.failure);
  }
}
