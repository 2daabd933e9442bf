import type { ListedKind, Search } from "../../../protocol/internal.js";
import { html, rebuild, setText } from "../../dom.js";
import type { Ask } from "../connection.js";

const REFRESH_MS = 700;

/** The search box, and a live list of what it finds. */
export class Finder {
  private readonly input = html("input", {
    id: "search",
    type: "search",
    maxLength: 200,
    placeholder: "Find by id, ref, name, kind or state",
    ariaLabel: "Find an entity",
  });
  private readonly list = html("div", { id: "found" });
  readonly element = html("section", { id: "find" }, this.input, this.list);
  /** Set by a click on a state's count. Its kind and state must match exactly. */
  private exact: Search | undefined;
  private selected: string | undefined;
  private askedAt = -Infinity;
  private asked = 0;
  private isWaiting = false;

  constructor(
    private readonly ask: Ask,
    private readonly select: (entity: string) => void,
  ) {
    this.input.oninput = () => {
      this.exact = undefined;
      void this.search();
    };
    this.input.onkeydown = ({ key }) => {
      if (key === "Enter") this.list.querySelector("button")?.click();
    };
  }

  find(kind: string, state: string): void {
    this.exact = { text: "", kind, state };
    this.input.value = `${kind} ${state}`;
    this.element.scrollIntoView({ block: "end" });
    void this.search();
  }

  update(selected: string | undefined): void {
    this.selected = selected;
    if (!this.isWaiting && performance.now() - this.askedAt > REFRESH_MS) void this.search();
  }

  private async search(): Promise<void> {
    const number = ++this.asked;
    this.askedAt = performance.now();
    this.isWaiting = true;
    const { found } = await this.ask(
      { op: "search", ...(this.exact ?? { text: this.input.value }) },
      { isQuiet: true },
    );
    if (number !== this.asked) return;
    this.isWaiting = false;
    if (found) this.show(found.filter(({ instances }) => instances.length > 0));
  }

  /** The buttons stay while their states change, so that a click or the focus is not lost. */
  private show(kinds: ListedKind[]): void {
    const row = ({ name, title }: ListedKind["instances"][number]) =>
      html("li", {}, html("button", { value: name, onclick: () => this.select(name) }, title ?? name, html("span")));
    const group = ({ kind, instances, hasMore }: ListedKind) => [
      html("ul", { ariaLabel: kind }, ...instances.map(row)),
      ...(hasMore ? [html("p", { className: "dim" }, `There are more of ${kind}. Add a state or an id.`)] : []),
    ];
    const key = kinds.map(({ instances, hasMore }) => [hasMore, instances.map(({ name, title }) => [name, title])]);
    rebuild(this.list, key, () =>
      kinds.length > 0 ? kinds.flatMap(group) : [html("p", { className: "dim" }, "Nothing fits.")],
    );
    const instances = kinds.flatMap((kind) => kind.instances);
    this.list.querySelectorAll("button").forEach((button, index) => {
      const { name, ref, states, frozen } = instances[index];
      button.ariaCurrent = name === this.selected ? "true" : null;
      setText(
        button.querySelector("span")!,
        `${ref === undefined ? "" : `#${ref} · `}${states.join(", ")}${frozen ? " (frozen)" : ""}`,
      );
    });
  }
}
