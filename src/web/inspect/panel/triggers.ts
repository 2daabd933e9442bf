import type { Value } from "../../../fsm/index.js";
import type { Field } from "../../../protocol/internal.js";
import { html, rebuild } from "../../dom.js";
import { showFields } from "./fields.js";
import type { Ask, KindOutline } from "../connection.js";

/** Fires a trigger of the selected entity, with its fields. */
export class Triggers {
  private readonly choice = html("select", { id: "trigger", ariaLabel: "Trigger" });
  private readonly button = html("button", { id: "fire" }, "Fire");
  private readonly fields = html("div", { id: "trigger-fields", className: "fields" });
  readonly element = html(
    "div",
    {},
    html("h3", {}, "Triggers"),
    html("div", { className: "row" }, this.choice, this.button),
    this.fields,
  );
  /** What has been typed, for the trigger that is chosen. */
  private readonly typed = new Map<string, Value>();

  constructor(private readonly ask: Ask) {}

  show(entity: string, triggers: KindOutline["triggers"], canEdit: boolean): void {
    const { choice, typed } = this;
    this.element.hidden = triggers.length === 0 || !canEdit;
    if (this.element.hidden) return;
    rebuild(choice, triggers, () => {
      typed.clear();
      return triggers.map(([name]) => html("option", {}, name));
    });
    const [trigger, defaults] = triggers[choice.selectedIndex];
    const fields = defaults.map(([name, value]): Field => [name, typed.get(name) ?? value]);
    showFields(this.fields, trigger, fields, async (name, value) => void typed.set(name, value));
    choice.onchange = () => {
      typed.clear();
      this.show(entity, triggers, canEdit);
    };
    this.button.onclick = () => {
      const wrong = this.fields.querySelector<HTMLElement>("[aria-invalid]");
      if (wrong) wrong.focus();
      else void this.ask({ op: "fire", entity, trigger, fields: Object.fromEntries(typed) });
    };
  }
}
