import type { ELK, ElkExtendedEdge, ElkNode } from "elkjs/lib/elk-api.js";
import type { Arrow, Box, Diagram } from "./diagram.js";
import { type Text, wrap } from "./text.js";

const [NAME_WIDTH, LABEL_WIDTH, LABEL_LINES] = [180, 130, 6];
const PADDING = 10;
/** The space for the fold button, beside a state's name. */
export const FOLD_WIDTH = 24;

export interface Point {
  x: number;
  y: number;
}

export interface Rect extends Point {
  width: number;
  height: number;
}

/** All positions are measured from the machine's top left corner. */
export interface Layout {
  /** Parents come before their children. */
  boxes: { box: Box; rect: Rect; text: Text }[];
  arrows: { arrow: Arrow; points: Point[]; label: Rect; text: Text }[];
}

const LAYERED = {
  "elk.algorithm": "layered",
  "elk.direction": "DOWN",
  "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
  "elk.layered.nodePlacement.bk.fixedAlignment": "BALANCED",
  "elk.layered.thoroughness": "3",
  "elk.layered.spacing.nodeNodeBetweenLayers": "14",
  "elk.layered.spacing.edgeNodeBetweenLayers": "12",
  "elk.layered.spacing.edgeEdgeBetweenLayers": "7",
  "elk.spacing.nodeNode": "14",
  "elk.spacing.edgeNode": "10",
  "elk.spacing.edgeEdge": "8",
};
/** For children that no arrow joins, such as regions. Layers would put them all in one row. */
const PACKED = {
  "elk.algorithm": "rectpacking",
  "elk.aspectRatio": "1.3",
  "elk.spacing.nodeNode": "10",
};

/** Lays diagrams out with ELK, which is large and can be slow, so it is fetched at first use and runs in a worker. */
export class LayoutEngine {
  private elk: Promise<ELK> | undefined;
  private fail: ((error: Error) => void) | undefined;

  /** Rejects if it is asked again before it has finished. */
  async layOut(diagram: Diagram): Promise<Layout> {
    this.fail?.(new Error("Another layout was asked for."));
    const { graph, read } = translate(diagram);
    const elk = (this.elk ??= this.start());
    return new Promise((resolve, reject) => {
      const fail = (this.fail = (error) => {
        if (this.fail !== fail) return;
        this.fail = this.elk = undefined;
        elk.then((stopped) => stopped.terminateWorker(), reject);
        reject(error);
      });
      elk
        .then((started) => started.layout(graph))
        .then((placed) => {
          resolve(read(placed));
          if (this.fail === fail) this.fail = undefined;
        })
        .catch(fail);
    });
  }

  private async start(): Promise<ELK> {
    const Elk = (await import("elkjs/lib/elk-api.js")).default as unknown as new (options: object) => ELK;
    const url = new URL("elkjs/lib/elk-worker.min.js", import.meta.url);
    const worker = new Worker(url);
    worker.onerror = () => this.fail?.(new Error("The layout's script did not load."));
    return new Elk({ workerFactory: () => worker, algorithms: ["layered", "rectpacking"] });
  }
}

function pathTo(box: Box): Box[] {
  return box.parent ? [...pathTo(box.parent), box] : [box];
}

/** The diagram as ELK takes it, and a call that reads its answer. Ids are indexes into the two lists. */
function translate(diagram: Diagram): { graph: ElkNode; read: (placed: ElkNode) => Layout } {
  const boxes: { box: Box; text: Text }[] = [];
  const ids = new Map<Box, string>();
  const arrows = diagram.arrows.map((arrow) => ({ arrow, text: wrap(arrow.text, LABEL_WIDTH, LABEL_LINES) }));

  // An arrow belongs to the innermost box around both its ends, and passes through those in between.
  const owned = new Map<Box, number[]>();
  const crossed = new Set<Box>();
  arrows.forEach(({ arrow }, index) => {
    const [from, to] = [pathTo(arrow.from.parent!), pathTo(arrow.to.parent!)];
    const depth = from.findLastIndex((box, at) => box === to[at]);
    if (!owned.has(from[depth])) owned.set(from[depth], []);
    owned.get(from[depth])!.push(index);
    if (from.at(-1) !== to.at(-1)) for (const box of [...from.slice(depth), ...to.slice(depth)]) crossed.add(box);
  });

  const edgeOf = (index: number): ElkExtendedEdge => {
    const { arrow, text } = arrows[index];
    const layoutOptions = { "elk.edgeLabels.inline": "true" };
    const labels = [{ text: "label", width: text.width + 8, height: text.height + 2, layoutOptions }];
    return { id: `e${index}`, sources: [ids.get(arrow.from)!], targets: [ids.get(arrow.to)!], labels };
  };
  const nodeOf = (box: Box): ElkNode => {
    const text = wrap(box.text, box.type === "note" ? LABEL_WIDTH : NAME_WIDTH);
    const id = `n${boxes.push({ box, text }) - 1}`;
    ids.set(box, id);
    const folds = box.type === "group" || box.type === "folded";
    const [width, height] = [text.width + 2 * PADDING + (folds ? FOLD_WIDTH : 0), text.height + PADDING];
    if (box.type !== "group") return { id, width: Math.max(width, 44), height };
    const children = box.children.map(nodeOf);
    const layoutOptions = {
      ...(crossed.has(box) || owned.has(box) ? LAYERED : PACKED),
      "elk.hierarchyHandling": crossed.has(box) ? "INCLUDE_CHILDREN" : "SEPARATE_CHILDREN",
      "elk.padding": `[top=${height + 4},left=${PADDING},bottom=${PADDING},right=${PADDING}]`,
      "elk.nodeSize.constraints": "MINIMUM_SIZE",
      "elk.nodeSize.minimum": `(${width},${width})`,
    };
    return { id, children, edges: owned.get(box)?.map(edgeOf), layoutOptions };
  };

  const read = (placed: ElkNode): Layout => {
    const layout: Layout = { boxes: [], arrows: [] };
    const visit = (node: ElkNode, origin: Point) => {
      const rect = {
        x: origin.x + (node.x ?? 0),
        y: origin.y + (node.y ?? 0),
        width: node.width!,
        height: node.height!,
      };
      const inside = ({ x = 0, y = 0 }: Partial<Point>) => ({ x: rect.x + x, y: rect.y + y });
      layout.boxes.push({ ...boxes[Number(node.id.slice(1))], rect });
      for (const { id, sections, labels } of node.edges ?? []) {
        const points = sections!.flatMap((part) => [part.startPoint, ...(part.bendPoints ?? []), part.endPoint]);
        const label = { ...inside(labels![0]), width: labels![0].width!, height: labels![0].height! };
        layout.arrows.push({ ...arrows[Number(id.slice(1))], points: points.map(inside), label });
      }
      for (const child of node.children ?? []) visit(child, rect);
    };
    visit(placed, { x: 0, y: 0 });
    return layout;
  };
  return { graph: nodeOf(diagram.root), read };
}
