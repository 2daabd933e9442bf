import dagre from "@dagrejs/dagre";
import type { Outline } from "../../fsm/internal.js";
import { svg } from "../dom.js";
import "./graph.css";

const [PADDING, TITLE, LEAF_HEIGHT] = [8, 20, 24];
/** No state can have this name. */
const ANY = "\n";

interface Drawn {
  element: SVGElement;
  width: number;
  height: number;
}

function textWidth(text: string): number {
  return [...text].reduce((width, letter) => width + (letter > "\u2e7f" ? 13 : 7.2), 18);
}

function descendants(state: Outline): Outline[] {
  return [state, ...state.children.flatMap(descendants)];
}

function place({ element }: Drawn, x: number, y: number): SVGElement {
  element.setAttribute("transform", `translate(${x} ${y})`);
  return element;
}

/**
 * A machine as nested boxes. Each level is laid out on its own, and an arrow is drawn at the level where its two ends
 * part; pointing at it shows the transitions it stands for.
 */
export class Graph {
  readonly element: SVGElement;
  private readonly boxes = new Map<string, SVGElement>();
  private readonly arrows: { element: SVGElement; from: Set<string>; to: Set<string>; fromAny: boolean }[] = [];

  constructor(root: Outline) {
    const { element, width, height } = this.drawState(root, false);
    const head = svg(
      "marker",
      {
        id: "arrow",
        viewBox: "0 0 8 8",
        refX: 7,
        refY: 4,
        markerWidth: 7,
        markerHeight: 7,
        markerUnits: "userSpaceOnUse",
        orient: "auto",
      },
      svg("path", { d: "M0 0 8 4 0 8z" }),
    );
    this.element = svg("svg", { viewBox: `-1 -1 ${width + 2} ${height + 2}`, width: width + 2 }, head, element);
  }

  light(active: string[]): void {
    for (const [name, box] of this.boxes) box.classList.toggle("active", active.includes(name));
  }

  markTaken(from: string, to: string): void {
    const fitting = this.arrows.filter((arrow) => arrow.from.has(from) && arrow.to.has(to));
    const taken = fitting.find(({ fromAny }) => !fromAny) ?? fitting.at(-1);
    for (const arrow of this.arrows) arrow.element.classList.toggle("taken", arrow === taken);
  }

  private drawState(state: Outline, isRegion: boolean): Drawn {
    const notes = state.edges.filter(({ to }) => to === undefined || to === state.name).map(({ label }) => label);
    const name = notes.length > 0 ? `${state.name} ↺` : state.name;
    const inside =
      state.children.length === 0 ? undefined : state.parallel ? this.drawRegions(state) : this.drawChildren(state);
    const drawn = inside ? group(name, inside) : leaf(name);
    drawn.element.classList.toggle("region", isRegion);
    drawn.element.classList.toggle("instant", state.instant);
    drawn.element.dataset.state = state.name;
    drawn.element.prepend(svg("title", {}, [state.name, ...notes].join("\n")));
    this.boxes.set(state.name, drawn.element);
    return drawn;
  }

  /** Side by side as far as the widest reaches, and then below. */
  private drawRegions({ children }: Outline): Drawn {
    const regions = children.map((child) => this.drawState(child, true));
    const width = Math.max(400, ...regions.map((region) => region.width));
    let [x, y, bottom] = [0, 0, 0];
    const placed = regions.map((region) => {
      if (x + region.width > width) [x, y] = [0, bottom + PADDING];
      bottom = Math.max(bottom, y + region.height);
      return place(region, (x += region.width + PADDING) - region.width - PADDING, y);
    });
    return { element: svg("g", {}, ...placed), width, height: bottom };
  }

  private drawChildren(state: Outline): Drawn {
    const childOf = new Map(
      state.children.flatMap((child) => descendants(child).map(({ name }) => [name, child.name])),
    );
    const links = new Map<string, { from: string; to: string; labels: string[] }>();
    for (const source of descendants(state)) {
      for (const { to: target, label } of source.edges) {
        const [from, to] = [childOf.get(source.name) ?? ANY, childOf.get(target!)];
        if (to === undefined || from === to) continue;
        const key = JSON.stringify([from, to]);
        if (!links.has(key)) links.set(key, { from, to, labels: [] });
        links.get(key)!.labels.push(`${source.name} -> ${target}: ${label || "always"}`);
      }
    }
    const nodes = new Map(state.children.map((child) => [child.name, this.drawState(child, false)]));
    if ([...links.values()].some(({ from }) => from === ANY)) nodes.set(ANY, leaf("any", "any"));

    // dagre keeps nodes in plain objects, so it is given numbers and not names.
    const ids = new Map([...nodes.keys()].map((name, index) => [name, `n${index}`]));
    const layouts = ["LR", "TB"].map((rankdir) => {
      const layout = new dagre.graphlib.Graph().setGraph({
        rankdir,
        nodesep: 12,
        ranksep: 24,
        edgesep: 8,
        marginx: 2,
        marginy: 2,
      });
      for (const [name, { width, height }] of nodes) layout.setNode(ids.get(name)!, { width, height });
      for (const { from, to } of links.values()) layout.setEdge(ids.get(from)!, ids.get(to)!, {});
      dagre.layout(layout);
      return layout;
    });
    const layout = layouts[0].graph().width! <= Math.max(390, layouts[1].graph().width!) ? layouts[0] : layouts[1];

    const within = (name: string) =>
      new Set([...childOf].filter(([, child]) => name === ANY || child === name).map(([inner]) => inner));
    const arrows = [...links.values()].map(({ from, to, labels }) => {
      const element = svg(
        "path",
        { class: "edge", d: curve(layout.edge(ids.get(from)!, ids.get(to)!).points) },
        svg("title", {}, labels.join("\n")),
      );
      this.arrows.push({ element, from: within(from), to: within(to), fromAny: from === ANY });
      return element;
    });
    const boxes = [...nodes].map(([name, node]) => {
      const { x, y } = layout.node(ids.get(name)!);
      return place(node, x - node.width / 2, y - node.height / 2);
    });
    return { element: svg("g", {}, ...arrows, ...boxes), width: layout.graph().width!, height: layout.graph().height! };
  }
}

function leaf(name: string, className = "leaf"): Drawn {
  const [width, height] = [textWidth(name), LEAF_HEIGHT];
  const label = svg("text", { x: width / 2, y: 16, "text-anchor": "middle" }, name);
  return { element: svg("g", { class: className }, svg("rect", { width, height, rx: 12 }), label), width, height };
}

function group(name: string, inside: Drawn): Drawn {
  const [width, height] = [Math.max(textWidth(name), inside.width + 2 * PADDING), inside.height + TITLE + PADDING];
  const parts = [
    svg("rect", { width, height, rx: 8 }),
    svg("text", { x: PADDING, y: 15 }, name),
    place(inside, PADDING, TITLE),
  ];
  return { element: svg("g", { class: "group" }, ...parts), width, height };
}

function curve(points: { x: number; y: number }[]): string {
  const bends = points.slice(1, -1).map(({ x, y }, i) => {
    const next = points[i + 2];
    const share = i + 3 === points.length ? 1 : 0.5;
    return `Q${x} ${y} ${x + (next.x - x) * share} ${y + (next.y - y) * share}`;
  });
  return `M${points[0].x} ${points[0].y}${bends.join("")}`;
}
