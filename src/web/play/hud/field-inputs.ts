import type { Value } from "../../../fsm/index.js";
import type { FieldInput } from "../../../protocol/internal.js";
import { html, rebuild, setText } from "../../dom.js";
import type { NamedOption } from "./options.js";

/** The length of text is shown from this share of its limit on. */
const NEARLY_FULL = 0.75;

/** The control for one field of a command. */
export interface Control {
  element: HTMLElement;
  /** Undefined while there is nothing to pick. */
  read(): Value | undefined;
  /** Set if the field has choices. */
  offer?(options: NamedOption[]): void;
  /** Called with what was sent, once the command has been taken. */
  onTaken?(sent: Value): void;
}

export function controlFor(caption: string, initial: Value, { choices, max }: FieldInput): Control {
  if (choices) return typeof initial === "object" ? basket(caption, Array.isArray(initial)) : picker(caption, initial);
  if (typeof initial === "string") return textBox(caption, initial, max!);
  if (typeof initial === "object") return jsonBox(caption, initial);
  const input =
    typeof initial === "boolean"
      ? html("input", { type: "checkbox", checked: initial })
      : html("input", { type: "number", step: "any", required: true, value: String(initial) });
  const read = () => (typeof initial === "boolean" ? input.checked : input.valueAsNumber);
  return { element: html("label", {}, caption, input), read };
}

function textBox(caption: string, initial: string, max: number): Control {
  const input = html("input", { type: "text", value: initial, dir: "auto", autocomplete: "off", enterKeyHint: "send" });
  const length = html("small");
  input.ariaLabel = caption;
  // `maxLength` would cut pasted text with no word, and counts an emoji twice.
  const check = () => {
    const count = [...input.value].length;
    setText(length, count >= max * NEARLY_FULL ? `${count}/${max}` : "");
    input.setCustomValidity(count > max ? `Write at most ${max} characters.` : "");
  };
  input.oninput = check;
  return {
    element: html("label", { className: "text" }, html("span", {}, caption, length), input),
    read: () => input.value,
    onTaken(sent) {
      // The player may have gone on typing.
      if (input.value.startsWith(sent as string)) input.value = input.value.slice((sent as string).length);
      check();
    },
  };
}

function jsonBox(caption: string, initial: Value): Control {
  const input = html("input", { type: "text", value: JSON.stringify(initial), autocomplete: "off" });
  const read = (): Value | undefined => {
    try {
      return JSON.parse(input.value);
    } catch {
      return undefined;
    }
  };
  const example = Array.isArray(initial) ? "[1, 2]" : '{ "sword": 1 }';
  input.oninput = () => input.setCustomValidity(read() === undefined ? `Write it as JSON, such as ${example}.` : "");
  return { element: html("label", { className: "text" }, caption, input), read };
}

function picker(caption: string, initial: Value): Control {
  const select = html("select", { ariaLabel: caption });
  let shown: NamedOption[] = [];
  let chosen = initial;
  const read = () => shown[select.selectedIndex]?.value;
  select.onchange = () => (chosen = read());
  return {
    element: html("label", {}, caption, select),
    read,
    offer(options) {
      rebuild(select, options, () => {
        shown = options;
        if (options.length === 0) return [html("option", {}, "None")];
        const selected = options.find(({ value }) => value === chosen) ?? options.find(({ isPossible }) => isPossible);
        return options.map((option) => {
          const { name, note, isPossible } = option;
          return html(
            "option",
            { disabled: !isPossible, selected: option === selected },
            note ? `${name} (${note})` : name,
          );
        });
      });
    },
  };
}

/** Puts together a list from ticked options, or a map from an amount of each. */
function basket(caption: string, isList: boolean): Control {
  const rows = html("div");
  const amounts = new Map<NamedOption["value"], number>();
  let shown: NamedOption[] = [];
  const row = ({ value, name, note }: NamedOption) => {
    const amount = amounts.get(value) ?? 0;
    const input = isList
      ? html("input", { type: "checkbox", checked: amount > 0 })
      : html("input", { type: "number", min: "0", value: String(amount) });
    input.oninput = () => amounts.set(value, isList ? Number(input.checked) : input.valueAsNumber || 0);
    return html("label", {}, html("bdi", {}, note ? `${name} (${note})` : name), input);
  };
  return {
    element: html("fieldset", {}, html("legend", {}, caption), rows),
    read() {
      const picked = shown.map(({ value }) => value).filter((value) => amounts.get(value));
      return isList ? picked : Object.fromEntries(picked.map((value) => [value, amounts.get(value)!]));
    },
    offer(options) {
      shown = options;
      rebuild(rows, options, () => options.map(row));
    },
  };
}
