import { svg } from "../../dom.js";
import type { BreakpointLocation } from "../panel/breakpoints.js";
import type { Route } from "./diagram.js";
import { FOLD_WIDTH, type Layout, type Point, type Rect } from "./layout.js";
import { FONT, LINE_HEIGHT, type Text } from "./text.js";

const CORNER = 6;

export interface Clicks {
  choose(place: BreakpointLocation): void;
  reveal(state: string): void;
  toggleFold(state: string): void;
  /** Called for a click on an arrow that stands for several transitions. */
  unfold(routes: Route[]): void;
}

/** A layout as SVG. */
export class Drawing {
  readonly element = svg("g");
  readonly bounds: Rect;
  private readonly states = new Map<string, { element: SVGElement; rect: Rect }>();
  private readonly arrows: { element: SVGElement; routes: Route[] }[] = [];

  constructor(
    { boxes, arrows }: Layout,
    private readonly clicks: Clicks,
  ) {
    this.bounds = boxes[0].rect;
    this.element.style.font = FONT;
    // Arrows first, so that none is drawn over a name.
    for (const arrow of arrows) this.element.append(this.drawArrow(arrow));
    for (const box of boxes) this.element.append(this.drawBox(box));
  }

  rectOf(state: string): Rect | undefined {
    return this.states.get(state)?.rect;
  }

  markStates(className: string, names: string[]): void {
    const marked = new Set(names);
    for (const [name, { element }] of this.states) element.classList.toggle(className, marked.has(name));
  }

  markArrows(className: string, isMarked: (route: Route) => boolean): void {
    for (const { element, routes } of this.arrows) element.classList.toggle(className, routes.some(isMarked));
  }

  focusFold(state: string): void {
    this.states.get(state)?.element.querySelector<SVGElement>(".fold")?.focus({ preventScroll: true });
  }

  private drawBox({ box, rect, text }: Layout["boxes"][number]): SVGElement {
    const { type, state, parent, link } = box;
    const { x, y, width, height } = rect;
    const folds = parent !== undefined && (type === "group" || type === "folded");
    const middle = type === "group" || folds ? (folds ? FOLD_WIDTH + 4 : 10) + text.width / 2 : width / 2;
    const element = svg(
      "g",
      { class: type, transform: `translate(${x} ${y})` },
      svg("title", {}, box.hint),
      svg("rect", { width, height, rx: type === "leaf" ? 12 : 7 }),
      drawText(text, middle, 5),
    );
    if (link !== undefined) {
      element.classList.add("far");
      element.onclick = () => this.clicks.reveal(link);
    }
    if (!state) return element;
    const { name } = state;
    element.dataset.state = name;
    element.classList.toggle("region", !!parent?.state?.parallel);
    element.classList.toggle("instant", state.instant);
    if (parent?.state?.initial === name) element.append(svg("path", { class: "initial", d: "M-6 8 1 12.5-6 17z" }));
    element.append(svg("circle", { class: "stop", cx: width - 4, cy: 3, r: 5 }));
    if (parent) element.onclick = () => this.clicks.choose({ state: name });
    if (folds) element.append(this.drawFold(name, type === "folded"));
    this.states.set(name, { element, rect });
    return element;
  }

  private drawFold(name: string, isFolded: boolean): SVGElement {
    const label = `${isFolded ? "Unfold" : "Fold"} ${name}`;
    const button = svg(
      "g",
      { class: "fold", role: "button", tabindex: 0, "aria-label": label },
      svg("title", {}, label),
      svg("rect", { x: 1, y: 1, width: FOLD_WIDTH, height: 23, rx: 6 }),
      svg("path", { d: isFolded ? "M9 12.5h9m-4.5-4.5v9" : "M9 12.5h9" }),
    );
    const toggle = (event: Event) => {
      event.stopPropagation();
      event.preventDefault();
      this.clicks.toggleFold(name);
    };
    button.onclick = toggle;
    button.onkeydown = (event) => {
      if (event.key === "Enter" || event.key === " ") toggle(event);
    };
    return button;
  }

  private drawArrow({ arrow, points, label, text }: Layout["arrows"][number]): SVGElement {
    const { routes, hint } = arrow;
    const d = lineThrough(points);
    const element = svg(
      "g",
      { class: "edge" },
      svg("title", {}, hint),
      svg("path", { class: "reach", d }),
      svg("path", { class: "line", d }),
      svg("path", { class: "head", d: "M0 0-7-3.5-7 3.5z", transform: headOf(points) }),
      svg("rect", { ...label, rx: 4 }),
      drawText(text, label.x + label.width / 2, label.y + 1),
      svg("circle", { class: "stop", cx: label.x + label.width, cy: label.y, r: 5 }),
    );
    const [{ state, transition }] = routes;
    element.onclick = () =>
      routes.length > 1 ? this.clicks.unfold(routes) : this.clicks.choose({ state, transition });
    this.arrows.push({ element, routes });
    return element;
  }
}

function drawText({ lines }: Text, x: number, top: number): SVGElement {
  return svg("text", {}, ...lines.map((line, row) => svg("tspan", { x, y: top + 11.5 + row * LINE_HEIGHT }, line)));
}

function lineThrough(points: Point[]): string {
  const towards = (from: Point, to: Point) => {
    const share = Math.min(0.5, CORNER / Math.hypot(to.x - from.x, to.y - from.y));
    return `${from.x + (to.x - from.x) * share} ${from.y + (to.y - from.y) * share}`;
  };
  const corners = points
    .slice(1, -1)
    .map((at, index) => `L${towards(at, points[index])}Q${at.x} ${at.y} ${towards(at, points[index + 2])}`);
  const [first, last] = [points[0], points.at(-1)!];
  return `M${first.x} ${first.y}${corners.join("")}L${last.x} ${last.y}`;
}

function headOf(points: Point[]): string {
  const [from, to] = points.slice(-2);
  return `translate(${to.x} ${to.y}) rotate(${(Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI})`;
}
