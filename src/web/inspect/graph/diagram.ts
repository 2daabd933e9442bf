import type { Edge, Outline } from "../../../fsm/internal.js";
import type { BreakpointLocation } from "../panel/breakpoints.js";
import type { Tree } from "./tree.js";

/** More arrows than this between a folded state and another are drawn as one. */
const MAX_PARALLEL = 2;
/** Among more boxes than this, long arrows cannot be followed by eye and take minutes to lay out. They end at links. */
const CROWDED = 60;
/** An arrow is long if it leaves its box, or passes more siblings than this. */
const MAX_PASSED = 12;

export interface Box {
  /** A note is a box that is no state, such as the source of an `any` transition or the target of a `pop`. */
  type: "leaf" | "group" | "folded" | "note";
  text: string;
  hint: string;
  state?: Outline;
  /** The state that a note stands for. */
  link?: string;
  parent?: Box;
  children: Box[];
}

/** A transition, with one of its targets. */
export interface Route extends Required<BreakpointLocation> {
  to: string | undefined;
}

export interface Arrow {
  from: Box;
  to: Box;
  text: string;
  hint: string;
  /** The transitions that it stands for. There are several only if an end is folded. */
  routes: Route[];
}

const ENDINGS: Partial<Record<Edge["kind"], [text: string, hint: string]>> = {
  pop: ["back to the top of the stack", "Returns to the state that the last push left, or else to the initial state."],
  revert: [
    "back to the previous state",
    "Returns to the sibling that was active before, or else to the initial state.",
  ],
  stay: ["stays", "Runs its actions, and leaves no state."],
};

/** The boxes and arrows of a machine with some of its states folded, before layout. */
export class Diagram {
  readonly root: Box;
  readonly arrows: Arrow[] = [];
  private readonly boxes = new Map<string, Box>();
  private readonly notes = new Map<string, Box>();

  constructor(
    private readonly tree: Tree,
    private readonly folded: ReadonlySet<string>,
  ) {
    this.root = this.addState(tree.root, undefined);
    const all = [...tree.states.values()].flatMap((state) => state.edges.flatMap((edge) => this.arrowOf(state, edge)));
    const bundles = new Map<unknown, Arrow[]>();
    for (const arrow of all) {
      const ends = [arrow.from, arrow.to];
      const key = ends.some(({ type }) => type === "folded") ? JSON.stringify(ends.map(keyOf)) : arrow;
      if (!bundles.has(key)) bundles.set(key, []);
      bundles.get(key)!.push(arrow);
    }
    for (const bundle of bundles.values())
      this.arrows.push(...(bundle.length > MAX_PARALLEL ? [merge(bundle)] : bundle));
  }

  /** The state's own box, or that of the folded state that hides it. */
  private boxOf(name: string): Box {
    return this.boxes.get(this.tree.pathTo(name).findLast((outer) => this.boxes.has(outer))!)!;
  }

  private addState(state: Outline, parent: Box | undefined): Box {
    const { name, children, instant, task, parallel } = state;
    const type = children.length === 0 ? "leaf" : parent && this.folded.has(name) ? "folded" : "group";
    const traits = [
      parent?.state?.initial === name && "The initial state.",
      parallel && "Its regions are all active together.",
      instant && "Instant: it tries its transitions as it is entered.",
      task && `Invokes ${task}.`,
    ];
    const text = type === "folded" ? `${name} \u200e(${this.tree.countInside(state)})` : name;
    const box: Box = { type, text, hint: [name, ...traits].filter(Boolean).join("\n"), state, parent, children: [] };
    this.boxes.set(name, box);
    if (type === "group") box.children = children.map((child) => this.addState(child, box));
    return box;
  }

  private arrowOf({ name }: Outline, { to: target, label, kind, priority, index }: Edge): Arrow[] {
    const source = this.boxOf(name);
    const isHidden = source.state!.name !== name;
    const isAgain = target !== undefined && this.tree.contains(target, name);
    const endsInside = target === undefined || this.tree.contains(source.state!.name, target);
    if (source.type === "folded" && endsInside && (isHidden || !isAgain)) return [];

    const startsInside = source.type === "group" && (endsInside || isAgain);
    const from = startsInside ? this.startOf(source, priority) : source;
    const [ending, meaning] = ENDINGS[kind] ?? [`${target} again`, `Leaves ${target} and enters it again.`];
    let to = target === undefined || isAgain ? this.note(from.parent!, from, ending, meaning) : this.boxOf(target);
    if (this.boxes.size > CROWDED && isLong(from, to)) {
      to = this.note(from.parent!, from, `to ${target}`, "Click to go there.");
      to.link = target;
    }

    const [start, end] = [isHidden ? `${name}: ` : "", to.state && to.state.name !== target ? ` → ${target}` : ""];
    const written = label || "always";
    return [
      {
        from,
        to,
        text: `${start}${priority && !startsInside ? "any: " : ""}${written}${end}`,
        hint: `${name} -> ${target ?? ending}: ${written}\nNumber ${index + 1} in its ${priority ? "any" : "transitions"}.`,
        routes: [{ state: name, transition: { list: priority ? "any" : "transitions", index }, to: target }],
      },
    ];
  }

  private startOf(group: Box, isPriority: boolean): Box {
    return isPriority
      ? this.note(group, group, "any", `Tried before everything inside ${group.text}.`)
      : this.note(group, group, "otherwise", `Tried when nothing inside ${group.text} has chosen.`);
  }

  /** Returns the note with this owner and text, and creates it at first use. */
  private note(parent: Box, owner: Box, text: string, hint: string): Box {
    const key = JSON.stringify([keyOf(owner), text]);
    if (!this.notes.has(key)) {
      this.notes.set(key, { type: "note", text, hint, parent, children: [] });
      parent.children.push(this.notes.get(key)!);
    }
    return this.notes.get(key)!;
  }
}

function isLong(from: Box, to: Box): boolean {
  if (from.parent !== to.parent) return true;
  const { children } = from.parent!;
  return !!from.state && !!to.state && Math.abs(children.indexOf(from) - children.indexOf(to)) > MAX_PASSED;
}

function keyOf({ state, parent, text }: Box): string[] {
  return state ? [state.name] : [parent!.state!.name, text];
}

function merge(arrows: Arrow[]): Arrow {
  const routes = arrows.flatMap((arrow) => arrow.routes);
  return { ...arrows[0], text: `${arrows.length} transitions`, hint: "Click to unfold them.", routes };
}
