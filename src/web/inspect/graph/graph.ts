import type { Outline } from "../../../fsm/internal.js";
import type { Breakpoint, InspectedEntity, Inspection, TracedTransition } from "../../../protocol/internal.js";
import { html, setText } from "../../dom.js";
import type { BreakpointLocation } from "../panel/breakpoints.js";
import { Diagram, type Route } from "./diagram.js";
import { Drawing } from "./drawing.js";
import "./graph.css";
import { LayoutEngine, type Rect } from "./layout.js";
import { type Arrangement, ArrangementStore } from "./arrangements.js";
import { Tree } from "./tree.js";
import { middleOf, type View, Viewport } from "./viewport.js";

/** The smallest scale at which labels can be read. */
const MIN_READABLE_SCALE = 0.75;
const ZOOM_STEP = 1.4;

function button(id: string, text: string, title: string, onclick: () => void): HTMLButtonElement {
  return html("button", { id: `graph-${id}`, title, onclick }, text);
}

function isSame(a: BreakpointLocation, b: BreakpointLocation | undefined): boolean {
  return (
    a.state === b?.state && a.transition?.list === b.transition?.list && a.transition?.index === b.transition?.index
  );
}

function around(rects: Rect[]): Rect {
  const [x, y] = [Math.min(...rects.map((rect) => rect.x)), Math.min(...rects.map((rect) => rect.y))];
  const right = Math.max(...rects.map((rect) => rect.x + rect.width));
  const bottom = Math.max(...rects.map((rect) => rect.y + rect.height));
  return { x, y, width: right - x, height: bottom - y };
}

/** The selected entity's machine, as nested boxes with an arrow for each transition. */
export class Graph {
  private readonly viewport = new Viewport(
    () => this.keepView(),
    () => this.arrangement.view ?? this.frame(),
  );
  private readonly status = html("p", { role: "status" });
  private readonly foldAll = button("fold", "Fold", "Fold all but the active states, or unfold all", () =>
    this.toggleAll(),
  );
  private readonly full = button("full", "Expand", "Fill the window, or go back", () => this.fillWindow(!this.isFull));
  readonly element = html(
    "div",
    { id: "graph" },
    html(
      "div",
      { className: "row" },
      button("active", "Active", "Go to the active states. Press again for the next.", () => this.findActive()),
      button("fit", "Fit", "Show all that is unfolded", () => this.drawing && this.look(this.fitting())),
      button("out", "−", "Zoom out", () => this.zoomBy(1 / ZOOM_STEP)),
      button("in", "+", "Zoom in", () => this.zoomBy(ZOOM_STEP)),
      this.foldAll,
      this.full,
    ),
    html("div", { className: "canvas" }, this.viewport.element, this.status),
  );
  private readonly layoutEngine = new LayoutEngine();
  private readonly arrangements = new ArrangementStore();
  private key = "";
  private tree!: Tree;
  private arrangement: Arrangement = { folded: new Set() };
  private diagram: Diagram | undefined;
  private drawing: Drawing | undefined;
  private entity!: InspectedEntity;
  private breakpoints: Breakpoint[] = [];
  private taken: Route[] = [];
  private chosen: BreakpointLocation | undefined;
  private visits = 0;

  constructor(private readonly onChoose: (place: BreakpointLocation) => void) {
    addEventListener("keydown", ({ key, defaultPrevented }) => {
      if (key === "Escape" && !defaultPrevented) this.fillWindow(false);
    });
  }

  show(entity: InspectedEntity, outline: Outline, { transitions, breakpoints, restartsLog }: Inspection): void {
    const isAnother = entity.id !== this.entity?.id;
    const before = this.entity?.active ?? [];
    this.entity = entity;
    this.breakpoints = breakpoints.filter(
      (breakpoint) => breakpoint.kind === entity.kind && (breakpoint.entity ?? entity.id) === entity.id,
    );
    const hasChanged = this.useMachine(JSON.stringify([entity.kind, outline.name]), outline);
    if (isAnother || hasChanged || restartsLog) this.taken = [];
    if (isAnother && !this.arrangement.view) this.frame();
    else if (!this.arrangement.view) this.follow(before);
    // Regions may each have moved in the last tick.
    const latest = transitions.filter(({ tick }) => tick === transitions.at(-1)!.tick);
    if (latest.length > 0) this.taken = latest.flatMap((traced) => this.routesOf(traced));
    this.element.classList.toggle("faulted", !!entity.fault);
    this.mark();
  }

  fillWindow(isFull: boolean): void {
    this.element.classList.toggle("full", isFull);
    setText(this.full, isFull ? "Shrink" : "Expand");
  }

  /** Unfolds a state's ancestors, and moves the view to it. */
  reveal(state: string): void {
    this.chosen = { state };
    this.mark();
    this.unfold([state], () => this.look(this.viewOf([state])));
  }

  private get isFull(): boolean {
    return this.element.classList.contains("full");
  }

  /** Returns whether the machine differs from the one that is shown. */
  private useMachine(key: string, outline: Outline): boolean {
    if (key === this.key && outline === this.tree.root) return false;
    const isSameShape = key === this.key && JSON.stringify(outline) === JSON.stringify(this.tree.root);
    this.tree = new Tree(outline);
    if (isSameShape) return false;
    this.key = key;
    this.arrangement = this.arrangements.load(key, () => this.tree.firstFolds(this.entity.active));
    this.drawing = this.chosen = undefined;
    this.viewport.show(undefined);
    void this.draw(() => {
      const { view } = this.arrangement;
      const { width, height } = this.drawing!.bounds;
      // The machine may have shrunk since.
      if (view) this.viewport.look({ ...view, x: Math.min(view.x, width), y: Math.min(view.y, height) });
      else this.frame();
    });
    return true;
  }

  /** Lays the machine out again, and calls `then` unless a later call has overtaken this one. */
  private async draw(then: () => void): Promise<void> {
    const diagram = (this.diagram = new Diagram(this.tree, this.arrangement.folded));
    this.arrangements.save(this.key);
    setText(this.foldAll, this.arrangement.folded.size > 0 ? "Unfold" : "Fold");
    this.foldAll.hidden = this.tree.groups().length === 0;
    this.element.ariaBusy = "true";
    setText(this.status, "Laying out…");
    const layout = await this.layoutEngine
      .layOut(diagram)
      .catch((error: unknown) => String(Object(error).message ?? error));
    if (diagram !== this.diagram) return;
    this.element.ariaBusy = "false";
    if (typeof layout === "string") return setText(this.status, `The graph could not be laid out. ${layout}`);
    setText(this.status, "");
    this.drawing = new Drawing(layout, {
      choose: (place) => {
        this.chosen = place;
        this.onChoose(place);
        this.mark();
      },
      reveal: (state) => this.reveal(state),
      toggleFold: (state) => this.toggleFold(state),
      unfold: (routes) => {
        const ends = routes.flatMap(({ state, to }) => [state, to ?? state]);
        this.unfold(ends, () => this.look(this.viewOf([ends[0]])));
      },
    });
    this.viewport.show(this.drawing.element);
    this.mark();
    then();
  }

  private mark(): void {
    const { drawing, breakpoints, chosen, taken } = this;
    if (!drawing) return;
    drawing.markStates("active", this.entity.active);
    drawing.markStates("chosen", chosen && !chosen.transition ? [chosen.state] : []);
    // A folded state shows the breakpoints that it hides.
    const stops = breakpoints.flatMap(({ state, transition }) => {
      const shown = this.shownAs(state);
      return shown && (!transition || shown !== state) ? shown : [];
    });
    drawing.markStates("breakpoint", stops);
    drawing.markArrows("breakpoint", (route) => breakpoints.some((breakpoint) => isSame(route, breakpoint)));
    drawing.markArrows("chosen", (route) => isSame(route, chosen));
    drawing.markArrows("taken", (route) => taken.some((other) => isSame(route, other) && route.to === other.to));
  }

  /**
   * A random or `best` transition has an arrow for each target. The one taken is the nearest to the leaf that was
   * entered.
   */
  private routesOf({ transition: written, from, to: leaf = from }: TracedTransition): Route[] {
    if (!written) return [];
    const { state, list, index } = written;
    const edges = this.tree.states.get(state)?.edges ?? [];
    const targets = edges.filter((edge) => edge.index === index && edge.priority === (list === "any"));
    const nearness = ({ to = "" }) => {
      const path = this.tree.pathTo(to);
      const shared = path.filter((name) => this.tree.contains(name, leaf)).length;
      return shared - (shared < path.length ? 0.5 : 0);
    };
    const [nearest] = targets.sort((a, b) => nearness(b) - nearness(a));
    return nearest ? [{ state, transition: { list, index }, to: nearest.to }] : [];
  }

  /** The state itself, or the folded one that hides it. */
  private shownAs(state: string): string | undefined {
    return this.tree.pathTo(state).findLast((name) => this.drawing!.rectOf(name));
  }

  private activeLeaves(): string[] {
    return this.entity.active.filter((name) => this.tree.states.get(name)?.children.length === 0);
  }

  private fitting(): View {
    return this.viewport.fitting(this.drawing!.bounds);
  }

  /** A view of all these states if they are readable together, or else of each in turn. */
  private viewOf(states: string[], turn = 0): View {
    const rects = this.rectsOf(states);
    if (rects.length === 0) return this.fitting();
    const together = this.viewport.fitting(around(rects));
    const scale = Math.max(
      MIN_READABLE_SCALE,
      Math.min(together.scale, this.arrangement.view?.scale ?? this.fitting().scale),
    );
    const rect = rects[turn % rects.length];
    // If a group is too large to fit, show its name.
    const one = this.viewport.fitting(rect).scale < MIN_READABLE_SCALE ? { x: rect.x, y: rect.y } : middleOf(rect);
    return this.viewport.within(
      { ...(together.scale >= MIN_READABLE_SCALE ? together : one), scale },
      this.drawing!.bounds,
    );
  }

  /** The view until the user chooses one. */
  private frame(): void {
    if (this.drawing) this.viewport.look(this.viewOf(this.activeLeaves()));
  }

  /** Pans to a transition that left the view, unless the user is pointing at something. */
  private follow(before: string[]): void {
    const { active } = this.entity;
    const left = before.filter((name) => !active.includes(name));
    const entered = this.activeLeaves().filter((name) => !before.includes(name));
    if (!this.drawing || entered.length === 0 || this.viewport.element.matches(":hover")) return;
    const isSeen = (states: string[]) => this.rectsOf(states).some((rect) => this.viewport.shows(rect));
    if (isSeen(left) && !isSeen(entered)) this.viewport.look(this.viewOf(entered));
  }

  private rectsOf(states: string[]): Rect[] {
    return states.flatMap((state) => this.drawing!.rectOf(this.shownAs(state) ?? "") ?? []);
  }

  private look(view: View): void {
    this.viewport.look(view);
    this.keepView();
  }

  private keepView(): void {
    this.arrangement.view = this.viewport.view;
    this.arrangements.save(this.key);
  }

  private zoomBy(factor: number): void {
    const { view } = this.viewport;
    this.look({ ...view, scale: view.scale * factor });
  }

  private findActive(): void {
    this.unfold(this.activeLeaves(), () => this.look(this.viewOf(this.activeLeaves(), this.visits++)));
  }

  /** Unfolds whatever hides these states. */
  private unfold(states: string[], then: () => void): void {
    const { folded } = this.arrangement;
    const count = folded.size;
    for (const state of states) for (const outer of this.tree.pathTo(state).slice(0, -1)) folded.delete(outer);
    if (folded.size === count && this.drawing && this.element.ariaBusy !== "true") then();
    else void this.draw(then);
  }

  /** Folds or unfolds a state, and keeps its button at the same position on the screen. */
  private toggleFold(state: string): void {
    const { folded } = this.arrangement;
    const before = this.drawing!.rectOf(state)!;
    const hadFocus = this.viewport.element.querySelector(":focus-visible") !== null;
    if (!folded.delete(state)) folded.add(state);
    void this.draw(() => {
      const { x, y, scale } = this.viewport.view;
      const after = this.drawing!.rectOf(state) ?? before;
      this.look({ x: x + after.x - before.x, y: y + after.y - before.y, scale });
      if (hadFocus) this.drawing!.focusFold(state);
    });
  }

  private toggleAll(): void {
    const { arrangement, tree, entity } = this;
    const inactive = tree.groups().filter((name) => !entity.active.includes(name));
    arrangement.folded = new Set(arrangement.folded.size > 0 ? [] : inactive.length > 0 ? inactive : tree.groups());
    arrangement.view = undefined;
    void this.draw(() => this.frame());
  }
}
