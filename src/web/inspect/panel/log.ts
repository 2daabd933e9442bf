import { describeTransition, type TracedTransition } from "../../../protocol/internal.js";
import { html } from "../../dom.js";
import { linkTo } from "./referent.js";

const LOG_LENGTH = 200;

/** The selected entity's transitions, the latest first. */
export class Log {
  readonly element = html("ol", { id: "log", reversed: true });
  private latest = { key: "", count: 0 };

  clear(): void {
    this.element.replaceChildren();
    this.latest = { key: "", count: 0 };
  }

  add(traced: TracedTransition): void {
    const { element } = this;
    const key = JSON.stringify({ ...traced, tick: 0 });
    // A `do` may be taken in every tick, which would push all else out of the log.
    const count = traced.to === undefined && key === this.latest.key ? this.latest.count + 1 : 1;
    this.latest = { key, count };
    if (count > 1) element.firstChild!.remove();
    const refs = (traced.refs ?? []).flatMap(([name, referent]) => [`; ${name} is `, linkTo(referent)]);
    const time = html("time", {}, String(traced.tick));
    element.prepend(html("li", {}, time, describeTransition(traced), ...refs, count > 1 ? ` (${count} times)` : ""));
    if (element.children.length > LOG_LENGTH) element.lastChild!.remove();
  }
}
