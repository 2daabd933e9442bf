import type { Outline } from "../../../fsm/internal.js";
import type { Breakpoint, InspectedEntity, Inspection } from "../../../protocol/internal.js";
import { html, rebuild, setText } from "../../dom.js";
import type { Ask, KindOutline } from "../connection.js";

/** A state, or one of its transitions. */
export type BreakpointLocation = Pick<Breakpoint, "state" | "transition">;

/** Every breakpoint location in a machine, in source order, with its label. */
function locationsIn(state: Outline, isRoot = true): [BreakpointLocation, string][] {
  const transitions = new Map<string, [BreakpointLocation, string]>();
  for (const { priority, index, label } of state.edges) {
    const targets = state.edges
      .filter((edge) => edge.priority === priority && edge.index === index)
      .flatMap(({ to }) => to ?? []);
    const location: BreakpointLocation = {
      state: state.name,
      transition: { list: priority ? "any" : "transitions", index },
    };
    transitions.set(keyOf(location), [
      location,
      `${state.name}${targets.length > 0 ? ` -> ${targets.join(" or ")}` : ""}: ${label || "always"}`,
    ]);
  }
  const own: [BreakpointLocation, string][] = isRoot ? [] : [[{ state: state.name }, `entering ${state.name}`]];
  return [...own, ...transitions.values(), ...state.children.flatMap((child) => locationsIn(child, false))];
}

function keyOf({ state, transition }: BreakpointLocation): string {
  return JSON.stringify([state, transition?.list, transition?.index]);
}

/** The room's breakpoints, and the form that adds one for the selected entity or its kind. */
export class Breakpoints {
  private readonly choice = html("select", { id: "break-at", ariaLabel: "Where to pause" });
  private readonly forEntity = html("button", { id: "break-entity" }, "For this one");
  private readonly forKind = html("button", { id: "break-kind" });
  readonly form = html(
    "div",
    {},
    html("h3", {}, "Pause on"),
    html("div", { className: "row" }, this.choice, this.forEntity, this.forKind),
  );
  private readonly list = html("ul");
  readonly element = html("section", { id: "breakpoints", hidden: true }, html("h2", {}, "Breakpoints"), this.list);
  private locations = new Map<string, Map<string, [BreakpointLocation, string]>>();

  constructor(private readonly ask: Ask) {}

  useOutlines(outlines: KindOutline[]): void {
    const byKey = (outline: Outline) => new Map(locationsIn(outline).map((entry) => [keyOf(entry[0]), entry]));
    this.locations = new Map(outlines.map(({ kind, outline }) => [kind, byKey(outline)]));
  }

  /** Selects a location in the form. */
  choose(location: BreakpointLocation): void {
    this.choice.value = keyOf(location);
  }

  describe(breakpoint: Breakpoint): string {
    return (
      this.locations.get(breakpoint.kind)?.get(keyOf(breakpoint))?.[1] ??
      `${breakpoint.state} (no longer in the machine)`
    );
  }

  show({ breakpoints, entity }: Inspection): void {
    this.element.hidden = breakpoints.length === 0;
    const labels = breakpoints.map(
      (breakpoint) => `${breakpoint.entity ?? `Any ${breakpoint.kind}`}, ${this.describe(breakpoint)}`,
    );
    const row = (breakpoint: Breakpoint, index: number) => {
      const onclick = () => this.ask({ op: "break", breakpoint, isOn: false });
      return html("li", {}, labels[index], html("button", { className: "link", onclick }, "Remove"));
    };
    rebuild(this.list, labels, () => breakpoints.map(row));
    if (entity) this.showForm(entity);
  }

  private showForm({ id, kind }: InspectedEntity): void {
    const locations = this.locations.get(kind) ?? new Map<string, [BreakpointLocation, string]>();
    const options = [...locations].map(([value, [, label]]) => [value, label]);
    rebuild(this.choice, options, () => options.map(([value, label]) => html("option", { value }, label)));
    const add = (entity?: string) => {
      const location = locations.get(this.choice.value)?.[0];
      if (location) void this.ask({ op: "break", breakpoint: { kind, entity, ...location }, isOn: true });
    };
    this.forEntity.onclick = () => add(id);
    this.forKind.onclick = () => add();
    setText(this.forKind, `For any ${kind}`);
  }
}
