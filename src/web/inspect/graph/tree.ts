import type { Outline } from "../../../fsm/internal.js";

/** A machine with more states than this starts folded. */
const LARGE = 40;

/** A machine's states by name. */
export class Tree {
  /** In the order written, the machine first. */
  readonly states = new Map<string, Outline>();
  private readonly paths = new Map<string, string[]>();

  constructor(readonly root: Outline) {
    this.add(root, []);
  }

  /** The names from the machine down to this state. */
  pathTo(name: string): string[] {
    return this.paths.get(name) ?? [];
  }

  /** Whether `inner` is `outer` or inside it. */
  contains(outer: string, inner: string): boolean {
    return this.pathTo(inner).includes(outer);
  }

  countInside({ children }: Outline): number {
    return children.reduce((count, child) => count + 1 + this.countInside(child), 0);
  }

  /** The states that can be folded. */
  groups(): string[] {
    return [...this.states.values()].flatMap((state) => (state !== this.root && state.children[0] ? state.name : []));
  }

  firstFolds(active: string[]): string[] {
    return this.states.size > LARGE ? this.groups().filter((name) => !active.includes(name)) : [];
  }

  private add(state: Outline, above: string[]): void {
    const path = [...above, state.name];
    this.states.set(state.name, state);
    this.paths.set(state.name, path);
    for (const child of state.children) this.add(child, path);
  }
}
