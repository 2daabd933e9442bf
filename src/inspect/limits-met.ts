import type { Subject } from "./subject.js";
import { Subscriptions } from "./subscriptions.js";

const MAX_SHOWN = 5;
const SHOWN_MS = 30_000;

/** The limits that machines have lately met, such as a list that is full. It listens only while an admin looks. */
export class LimitsMet {
  private readonly subscriptions = new Subscriptions();
  /** By message, the oldest first. */
  private readonly latest = new Map<string, { text: string; at: number }>();

  constructor(private readonly subject: Subject) {}

  get warnings(): string[] {
    return [...this.latest.values()].filter(({ at }) => performance.now() - at < SHOWN_MS).map(({ text }) => text);
  }

  /** Call often, since populations come and go with players. */
  listen(): void {
    const members = [...this.subject.kinds().values()].flat();
    this.subscriptions.update(members, ({ population, title, nameOf }) =>
      population.onWarning(({ id, message }) => this.add(title ?? nameOf(id), message)),
    );
  }

  clear(): void {
    this.subscriptions.clear();
    this.latest.clear();
  }

  private add(who: string, message: string): void {
    const { latest } = this;
    latest.delete(message);
    latest.set(message, { text: `Tick ${this.subject.tick()}, ${who}: ${message}`, at: performance.now() });
    if (latest.size > MAX_SHOWN) latest.delete(latest.keys().next().value!);
  }
}
