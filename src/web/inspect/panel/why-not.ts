import type { Outline, Verdict } from "../../../fsm/internal.js";
import type { InspectedEntity } from "../../../protocol/internal.js";
import { html, rebuild, setText } from "../../dom.js";
import "./why-not.css";

const OUTCOMES: Record<Verdict["outcome"], string> = { yes: "next", maybe: "maybe", no: "no", there: "holds" };

interface Row {
  element: HTMLElement;
  outcome: HTMLElement;
  why: HTMLElement;
}

function statesOf(state: Outline): Outline[] {
  return [state, ...state.children.flatMap(statesOf)];
}

/** Each transition out of the active states, with what holds it back. Rows keep their places while values change. */
export class WhyNot {
  private readonly list = html("ul", { id: "why-not" });
  readonly element = html("div", {}, html("h3", {}, "Why not, in the order tried"), this.list);
  private rows: Row[] = [];
  private outline: Outline | undefined;
  private version = 0;

  constructor(private readonly onReveal: (state: string) => void) {}

  show({ whyNot, active }: InspectedEntity, outline: Outline): void {
    if (outline !== this.outline) this.version++;
    this.outline = outline;
    rebuild(this.list, [this.version, active, whyNot.length], () => this.build(whyNot, active, outline));
    const changed = this.rows.filter((row, index) => update(row, whyNot[index]));
    // A row never shrinks, so a value that wraps now and then does not shake those below it.
    const heights = changed.map(({ why }) => why.offsetHeight);
    changed.forEach(({ why }, index) => (why.style.minHeight = `${heights[index]}px`));
  }

  private build(verdicts: Verdict[], active: string[], outline: Outline): HTMLElement[] {
    const states = new Map(statesOf(outline).map((state) => [state.name, state]));
    this.rows = verdicts.map((verdict) => this.rowOf(verdict, states.get(verdict.state)));
    const edges = active.map((name) => states.get(name)?.edges ?? []);
    const count = edges.reduce(
      (sum, own) => sum + new Set(own.map((edge) => `${edge.priority} ${edge.index}`)).size,
      0,
    );
    const unlisted = count - verdicts.filter(({ list }) => list !== "behaviour").length;
    const more = unlisted > 0 ? [html("li", { className: "dim" }, `And ${unlisted} more.`)] : [];
    return [...this.rows.map(({ element }) => element), ...more];
  }

  private rowOf({ state, list, index }: Verdict, outline: Outline | undefined): Row {
    const written = outline?.edges.filter((edge) => edge.index === index && edge.priority === (list === "any")) ?? [];
    const edges = list === "behaviour" ? [{ to: "any state", kind: list, label: list }] : written;
    const targets = edges.map(({ to, kind }) => to ?? kind).join(" or ");
    const name = html(
      "button",
      { title: `${state} -> ${targets}: ${edges[0]?.label || "always"}`, onclick: () => this.onReveal(state) },
      html("bdi", {}, state),
      list === "any" ? " (any) → " : " → ",
      html("bdi", {}, targets),
      html("span", { className: "dim" }, ` ${edges[0]?.label ?? ""}`),
    );
    const [outcome, why] = [html("b"), html("p")];
    return { element: html("li", {}, outcome, name, why), outcome, why };
  }
}

/** Returns whether its text has changed. */
function update(row: Row, { outcome, why }: Verdict): boolean {
  const text = [...(outcome === "yes" ? ["is taken in the next step"] : []), ...why].join("; ");
  if (row.why.textContent === text && row.element.className === outcome) return false;
  row.element.className = outcome;
  setText(row.outcome, OUTCOMES[outcome]);
  setText(row.why, text);
  return true;
}
