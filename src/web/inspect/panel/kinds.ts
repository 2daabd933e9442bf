import type { Abilities, Inspection } from "../../../protocol/internal.js";
import { html, rebuild, setText } from "../../dom.js";
import { showValues } from "./collection.js";
import type { Ask, AdminConnection } from "../connection.js";

type Kind = Inspection["kinds"][number];

/** Each kind's count by state, and its tuning. */
export class Kinds {
  readonly element = html("section", { id: "kinds" });
  private readonly shownCounts = new WeakMap<HTMLElement, string>();

  constructor(
    private readonly ask: Ask,
    private readonly connection: AdminConnection,
    private readonly find: (kind: string, state: string) => void,
  ) {}

  show({ kinds, entity }: Inspection, abilities: Abilities): void {
    const key = [
      kinds.map(({ kind, tuning, states }) => [kind, tuning.length > 0, states.map(([name]) => name)]),
      abilities,
    ];
    rebuild(this.element, key, () => [
      html("h2", {}, "Kinds and their tuning"),
      ...kinds.map((kind) => this.build(kind, abilities)),
    ]);
    this.element.querySelectorAll<HTMLDetailsElement>(":scope > details").forEach((details, index) => {
      const { kind, tuning } = kinds[index];
      this.showCounts(details, kinds[index]);
      if (entity && details.dataset.shownFor !== entity.id) {
        details.open = kind === entity.kind;
        details.dataset.shownFor = entity.id;
      }
      // A game may have a thousand kinds, so those that are closed are left alone.
      if (!details.open) return;
      const parts = [...details.querySelectorAll<HTMLElement>(":scope > div")];
      showValues(parts, { kind }, tuning, this.ask, abilities.edit);
    });
  }

  private showCounts(details: HTMLElement, { kind, count, faulted, states }: Kind): void {
    const counts = `${count} ${faulted} ${states}`;
    if (this.shownCounts.get(details) === counts) return;
    this.shownCounts.set(details, counts);
    setText(details.querySelector("b")!, `${kind} × ${count.toLocaleString()}`);
    details.querySelectorAll<HTMLElement>(".census button").forEach((button, stateIndex) => {
      const [state, inState] = states[stateIndex];
      if (button.hidden !== (inState === 0)) button.hidden = inState === 0;
      if (inState > 0) setText(button, `${state} ${inState.toLocaleString()}`);
    });
    setText(details.querySelector("em")!, faulted ? ` ${faulted} frozen` : "");
  }

  private build({ kind, states, tuning }: Kind, abilities: Abilities): HTMLElement {
    const count = ([state]: Kind["states"][number]) =>
      html("button", { className: "link", onclick: () => this.find(kind, state) });
    const spawn = (count: number) =>
      html(
        "button",
        { onclick: () => this.ask({ op: "spawn", kind, count, at: this.connection.spawnPoint?.() }) },
        `Spawn ${count}`,
      );
    const buttons = abilities.spawn.includes(kind) ? [1, 10, 100].map(spawn) : [];
    if (abilities.save.includes(kind) && tuning.length > 0)
      buttons.push(
        html("button", { className: "save", onclick: () => this.ask({ op: "save", kind }) }, "Save to file"),
      );
    const details = html(
      "details",
      {},
      html("summary", {}, html("b"), html("span", { className: "census" }, ...states.map(count), html("em"))),
      html("div", { className: "fields" }),
      html("div"),
      html("p", { className: "row" }, ...buttons),
    );
    details.dataset.kind = kind;
    return details;
  }
}
