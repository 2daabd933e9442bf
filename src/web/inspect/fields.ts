import type { Value } from "../../fsm/index.js";
import { html, rebuild } from "../dom.js";

/** Shows live values as inputs, leaving alone the one that is being edited. `owner` says whose they are. */
export function showFields(
  container: HTMLElement,
  owner: string,
  values: [string, Value][],
  edit: (name: string, value: Value) => void,
): void {
  rebuild(container, [owner, values.map(([name, value]) => [name, typeof value])], () =>
    values.map(([name, value]) => {
      const isFlag = typeof value === "boolean";
      // A field such as hit.damage is set only by a firing, and an input such as count(wolf) only by the room.
      const input = html("input", {
        name,
        type: isFlag ? "checkbox" : "number",
        step: "any",
        disabled: /[.(]/.test(name),
      });
      input.onchange = () => {
        if (isFlag || Number.isFinite(input.valueAsNumber)) edit(name, isFlag ? input.checked : input.valueAsNumber);
        // The keys go back to the game.
        input.blur();
      };
      return html("label", {}, name, input);
    }),
  );
  container.querySelectorAll("input").forEach((input, index) => {
    const value = values[index][1];
    if (input === document.activeElement) return;
    if (typeof value === "boolean") input.checked = value;
    else input.value = String(Number(Number(value).toPrecision(6)));
  });
}
