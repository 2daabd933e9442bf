import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity } from "d3-zoom";
import { svg } from "../../dom.js";
import type { Point, Rect } from "./layout.js";

const [MIN_SCALE, MAX_SCALE] = [0.005, 3];
const MARGIN = 12;

/** The point of the drawing at the centre, and the scale. This does not depend on the size of the window. */
export interface View extends Point {
  scale: number;
}

export function middleOf({ x, y, width, height }: Rect): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

/** An SVG that is panned by dragging, and zoomed by pinching or with the wheel. */
export class Viewport {
  private readonly content = svg("g");
  readonly element = svg("svg", { role: "group", "aria-label": "The machine's states and transitions" }, this.content);
  private readonly zoom = zoom<SVGElement, unknown>().scaleExtent([MIN_SCALE, MAX_SCALE]).clickDistance(4);
  view: View = { x: 0, y: 0, scale: 1 };

  /** `onMove` is called only when the user pans or zooms. */
  constructor(onMove: () => void, onResize: () => void) {
    this.zoom.on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGElement, unknown>) => {
      this.content.setAttribute("transform", transform.toString());
      const [x, y] = transform.invert([this.element.clientWidth / 2, this.element.clientHeight / 2]);
      this.view = { x, y, scale: transform.k };
      if (sourceEvent) onMove();
    });
    select(this.element).call(this.zoom).on("dblclick.zoom", null);
    new ResizeObserver(() => {
      this.look(this.view);
      onResize();
    }).observe(this.element);
  }

  show(drawing: SVGElement | undefined): void {
    this.content.replaceChildren(drawing ?? "");
  }

  look({ x, y, scale }: View): void {
    const { clientWidth, clientHeight } = this.element;
    const transform = zoomIdentity
      .translate(clientWidth / 2, clientHeight / 2)
      .scale(Math.min(MAX_SCALE, Math.max(MIN_SCALE, scale)))
      .translate(-x, -y);
    select(this.element).call(this.zoom.transform, transform);
  }

  /** The view that shows all of `rect`, at no more than life size. */
  fitting(rect: Rect): View {
    const { clientWidth, clientHeight } = this.element;
    const scale = Math.min(1, (clientWidth - 2 * MARGIN) / rect.width, (clientHeight - 2 * MARGIN) / rect.height);
    return { ...middleOf(rect), scale };
  }

  shows(rect: Rect): boolean {
    const [{ x, y }, { view, element }] = [middleOf(rect), this];
    return (
      Math.abs(x - view.x) * view.scale < element.clientWidth / 2 &&
      Math.abs(y - view.y) * view.scale < element.clientHeight / 2
    );
  }

  /** The nearest view that wastes no room on what is outside `bounds`. */
  within({ x, y, scale }: View, bounds: Rect): View {
    const slide = (at: number, length: number, room: number) => {
      const half = Math.min(length / 2, (room / 2 - MARGIN) / scale);
      return Math.min(length - half, Math.max(half, at));
    };
    const { clientWidth, clientHeight } = this.element;
    return { x: slide(x, bounds.width, clientWidth), y: slide(y, bounds.height, clientHeight), scale };
  }
}
