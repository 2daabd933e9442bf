import type { FieldValues, Trigger } from "../../fsm/internal.js";
import type { Entity } from "../entities/entity.js";

/** A trigger that waits longer than this to be used is answered as not taken. */
const LONGEST_WAIT_SECONDS = 5;

interface Request {
  entity: Entity;
  trigger: string;
  receipt: number;
  /** On the entity's own clock. */
  lastTick: number;
  isTaken: boolean;
  stop(): void;
  answer(isTaken: boolean): void;
}

/** Firings whose senders want to know whether a transition took them. */
export class Requests {
  private pending: Request[] = [];
  private lastReceipt = 0;

  fire(entity: Entity, trigger: Trigger, fields: FieldValues, answer: Request["answer"]): void {
    const { driver, population, tickRate } = entity.pool;
    // Firings with no data cannot be told apart: those that wait together are one, and it is the first sender's.
    if (trigger.fields) this.lastReceipt = (this.lastReceipt % 0x7fffffff) + 1;
    const receipt = trigger.fields ? this.lastReceipt : 0;
    const stop = driver.onTake((id, transition, taken) => {
      if (id !== entity.id || transition.trigger?.name !== trigger.name || taken !== receipt) return;
      const isSame = (other: Request) =>
        other.entity === entity && other.trigger === trigger.name && other.receipt === receipt;
      request.isTaken ||= !this.pending.some((other) => other.isTaken && isSame(other));
      request.lastTick = 0;
    });
    const lastTick = population.tick + 1 + Math.ceil(Math.min(trigger.bufferSeconds, LONGEST_WAIT_SECONDS) * tickRate);
    const request: Request = { entity, trigger: trigger.name, receipt, lastTick, isTaken: false, stop, answer };
    this.pending.push(request);
    entity.pool.fire(entity.id, trigger.name, fields, receipt);
  }

  /** Answers those that have been taken or never can be; with `all`, the rest too. */
  settle(all = false): void {
    if (this.pending.length === 0) return;
    const isOver = ({ entity, lastTick, isTaken }: Request) =>
      all || isTaken || !entity.exists || entity.faulted || entity.population.tick >= lastTick;
    const over = this.pending.filter(isOver);
    this.pending = this.pending.filter((request) => !isOver(request));
    for (const { stop, answer, isTaken } of over) {
      stop();
      answer(isTaken);
    }
  }
}
