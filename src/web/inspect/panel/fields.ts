import type { Value } from "../../../fsm/index.js";
import type { Field } from "../../../protocol/internal.js";
import { html, rebuild, setText } from "../../dom.js";
import { linkTo } from "./referent.js";
import { formatNumber, parseCollection, parseNumber } from "./values.js";

const ARROWS: Record<string, number> = { ArrowUp: 1, ArrowDown: -1 };
const TIME_STEP = 0.1;
/** Read-only values change quickly, so fewer digits are shown. */
const SENSE_DIGITS = 6;

/** Resolves to the cause if the value is refused. */
type Edit = (name: string, value: Value) => Promise<string | undefined>;

/** Shows live values as inputs, leaving alone one that is being edited. `owner` says whose they are. With no `edit`, all are read-only. */
export function showFields(container: HTMLElement, owner: unknown, fields: Field[], edit: Edit | undefined): void {
  const shapes = fields.map(([name, value, traits]) => [name, typeof value, traits?.isTime, traits?.isReadOnly]);
  rebuild(container, [owner, shapes, !edit], () => fields.map((field) => fieldOf(field, edit)));
  container.querySelectorAll("input").forEach((input, index) => {
    const [, value, { isTime, isReadOnly, text, referent } = {}] = fields[index];
    rebuild(input.parentElement!.querySelector(".whom")!, referent ?? null, () => (referent ? [linkTo(referent)] : []));
    if (input === document.activeElement || input.ariaInvalid || input.ariaBusy) return;
    if (typeof value === "boolean") input.checked = value;
    else if (typeof value === "string") input.value = value;
    else if (typeof value !== "number") input.value = JSON.stringify(value);
    else
      input.value =
        text ??
        formatNumber(isReadOnly && !Number.isInteger(value) ? Number(value.toPrecision(SENSE_DIGITS)) : value, isTime);
  });
}

function fieldOf([name, value, { isTime, isReadOnly } = {}]: Field, edit: Edit | undefined): HTMLElement {
  const isFlag = typeof value === "boolean";
  const input = html("input", {
    name,
    type: isFlag ? "checkbox" : "text",
    disabled: isReadOnly || !edit,
    className: isFlag || typeof value === "number" ? "" : "text",
    autocomplete: "off",
    spellcheck: false,
    // Without this, its accessible name would include the error message beside it.
    ariaLabel: name,
  });
  const message = html("small", { role: "alert" });
  const say = (cause: string | undefined) => {
    setText(message, cause ?? "");
    input.ariaInvalid = cause ? "true" : null;
  };
  /** Returns whether the text was a value. */
  const commit = (steps = 0): boolean => {
    let typed: Value = input.checked;
    try {
      if (typeof value === "number") typed = stepped(parseNumber(input.value, isTime), steps, isTime);
      if (typeof value === "string") typed = input.value;
      if (typeof value === "object") typed = parseCollection(input.value, Array.isArray(value));
    } catch (error) {
      say((error as Error).message);
      return false;
    }
    if (typeof typed === "number") input.value = formatNumber(typed, isTime);
    input.ariaBusy = "true";
    void edit!(name, typed)
      .then(say)
      .finally(() => (input.ariaBusy = null));
    return true;
  };

  let isTyped = false;
  input.oninput = () => (isTyped = true);
  input.onblur = () => {
    if (isTyped) commit();
    isTyped = false;
  };
  // Blurring gives the keys back to the game.
  if (isFlag) {
    input.onchange = () => {
      isTyped = false;
      commit();
      input.blur();
    };
  }
  input.onkeydown = (event) => {
    if (event.isComposing) return;
    const steps = typeof value === "number" ? ARROWS[event.key] : undefined;
    if (!steps && event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    isTyped = false;
    if (event.key === "Escape") say(undefined);
    else if (!commit(steps) || steps) return;
    input.blur();
  };
  return html(
    "label",
    { title: isReadOnly ? "The room sets this." : "" },
    name,
    input,
    message,
    html("span", { className: "whom" }),
  );
}

function stepped(value: number, steps: number, isTime = false): number {
  if (steps === 0) return value;
  return Number(formatNumber(isTime ? Math.max(0, value + steps * TIME_STEP) : value + steps));
}
