import type { Command, Game } from "../../../client/index.js";
import type { Value } from "../../../fsm/index.js";
import {
  type CommandForm,
  mayHold,
  optionsFor,
  promptLabel,
  refusalLabel,
  type Surroundings,
} from "../../../protocol/internal.js";
import { byId, html, rebuild, setHidden, setText } from "../../dom.js";
import { type Control, controlFor } from "./field-inputs.js";
import { type NamedOption, nameOption, surroundingsOf } from "./options.js";
import { hintAtMore } from "./scroll-hint.js";
import { toast } from "./toast.js";
import { fill, labelOf, matchOf, nameOf } from "./words.js";

/** A command with one field and at most this many options has a button for each. */
const MAX_BUTTONS = 12;
/** The options of a large table take long to test, so they get at most this share of the time. */
const TIME_SHARE = 0.05;

/**
 * A form for each of the game's commands. Over a stage, a form that has something to fill in is a panel behind a tab, and
 * one panel is open at a time.
 */
export class Commands {
  private forms: Form[] = [];
  private built: unknown;
  private open: Form | undefined;

  constructor(private readonly game: Game) {}

  update(): void {
    const { game } = this;
    const { commands = [], forms = {} } = game.info.kinds.find(({ name }) => name === game.me.kind)!;
    // What is typed outlasts a reload of machines that leaves the forms as they are.
    if (commands !== this.built) {
      rebuild(byId("commands"), [commands, commands.map(({ name }) => forms[name].inputs)], () => {
        this.forms = commands.map((command) => new Form(game, command, forms[command.name]));
        for (const form of this.forms) form.tab.onclick = () => this.toggle(form);
        byId("tabs").replaceChildren(...this.forms.map(({ tab }) => tab));
        return this.forms.map(({ element }) => element);
      });
    }
    this.built = commands;
    const known = surroundingsOf(game);
    const offered = this.forms.filter((form, index) => form.update(forms[commands[index].name], known));
    if (!this.open?.isPanel || !this.open.isPossible) this.open = undefined;
    if (!this.open?.isTyping) this.open = offered[0] ?? this.open;
    this.show();
  }

  private toggle(form: Form): void {
    this.open = this.open === form ? undefined : form;
    // The keys go back to the game, or to the panel's text.
    form.tab.blur();
    this.show();
    this.open?.element.querySelector<HTMLElement>(".text input")?.focus();
  }

  private show(): void {
    for (const form of this.forms) form.show(form === this.open);
  }
}

class Form {
  readonly element: HTMLFormElement;
  readonly tab: HTMLButtonElement;
  /** Whether a transition could take it now. */
  isPossible = false;
  /** Whether it answers something that happens, as a dialogue or a shop does, rather than being always at hand. */
  private isPrompted: boolean | undefined;
  private readonly controls: [field: string, Control][];
  private readonly button: HTMLButtonElement;
  private readonly buttons = html("div", { className: "options" });
  private readonly prompt = html("p", { className: "prompt", dir: "auto" });
  private optionsDueAt = 0;
  private isSendingText = false;

  constructor(
    private readonly game: Game,
    private readonly command: Command,
    { inputs }: CommandForm,
  ) {
    const { name, fields } = command;
    this.controls = Object.entries(fields).map(([field, initial]) => [
      field,
      controlFor(nameOf(game.info, field), initial, inputs[field]),
    ]);
    this.button = html("button", { className: "primary" }, nameOf(game.info, name));
    this.tab = html("button", {}, nameOf(game.info, name));
    const elements = this.controls.map(([, { element }]) => element);
    this.element = html("form", { ariaLabel: name }, this.prompt, ...elements, this.button);
    this.element.onsubmit = (event) => {
      event.preventDefault();
      void this.submit(this.read());
    };
    this.element.onkeydown = ({ key }) => (key === "Escape" ? this.blur() : undefined);
  }

  get isPanel(): boolean {
    const hasControls = this.buttons.isConnected || this.controls.some(([, { element }]) => !element.hidden);
    return hasControls && this.game.info.world !== "none";
  }

  get isTyping(): boolean {
    return Boolean(document.activeElement?.matches("input")) && this.element.contains(document.activeElement);
  }

  /** Returns whether it has just become a panel that should open by itself. */
  update(form: CommandForm, known: Surroundings): boolean {
    const { game } = this;
    const start = performance.now();
    if (start >= this.optionsDueAt) {
      this.offer(form, known);
      this.optionsDueAt = start + (performance.now() - start) / TIME_SHARE;
    }
    setText(this.prompt, fill(game, labelOf(game.info, promptLabel(this.command.name)) ?? "", game.me, matchOf(game)));
    // What is typed is left to the server, whose refusal can say why.
    const picked = this.controls.filter(([, { offer }]) => offer).map(([field, control]) => [field, control.read()]);
    const isOpen =
      game.status === "playing" && picked.every(([, value]) => value !== undefined) && mayHold(form.condition, known);
    this.button.toggleAttribute("disabled", !isOpen || !mayHold(form.condition, known, Object.fromEntries(picked)));
    this.buttons.toggleAttribute("inert", !isOpen);
    const isNew = isOpen && !this.isPossible;
    // Nobody's typing is taken away.
    this.isPossible = isOpen || this.isTyping;
    this.isPrompted ??= !mayHold(form.condition, known) || picksByIndex(form);
    return isNew && this.isPrompted && this.isPanel;
  }

  show(isOpen: boolean): void {
    const { element, tab, isPanel, isPossible } = this;
    // Over a stage, a button that does nothing is only in the way.
    const isIdle = !isPossible && (this.buttons.isConnected || this.game.info.world !== "none");
    setHidden(element, isIdle || (isPanel && !isOpen));
    element.classList.toggle("panel", isPanel);
    setHidden(tab, !isPanel || !isPossible);
    if (tab.ariaExpanded !== String(isOpen)) tab.ariaExpanded = String(isOpen);
    if (isOpen) hintAtMore(element);
  }

  private offer(form: CommandForm, known: Surroundings): void {
    const { game, controls, buttons } = this;
    for (const [field, control] of controls) {
      if (!control.offer) continue;
      const initial = this.command.fields[field];
      const options = optionsFor(form, field, initial, known).map((option) => nameOption(game, option));
      control.offer(options);
      const choices = form.inputs[field].choices!;
      // It has one value, so there is nothing to pick.
      if (choices.every((source) => "through" in source)) {
        setHidden(control.element, true);
        continue;
      }
      // Entities come and go, and a button must not turn into another's under a finger.
      const isSteady = choices.every((source) => !("group" in source));
      const isMenu = controls.length === 1 && typeof initial !== "object" && isSteady && options.length <= MAX_BUTTONS;
      for (const element of [control.element, this.button]) setHidden(element, isMenu);
      if (!isMenu) buttons.remove();
      else if (!buttons.isConnected) this.element.append(buttons);
      const caption = () => html("span", {}, this.button.textContent!);
      if (isMenu)
        rebuild(buttons, options, () => [caption(), ...options.map((option) => this.buttonFor(field, option))]);
    }
  }

  private buttonFor(field: string, { value, name, note, isPossible }: NamedOption): HTMLElement {
    const onclick = () => this.submit({ [field]: value });
    const parts = [html("bdi", {}, name), note && html("small", { dir: "auto" }, note)];
    return html("button", { type: "button", disabled: !isPossible, value: String(value), onclick }, ...parts);
  }

  private read(): Record<string, Value> {
    return Object.fromEntries(this.controls.map(([field, control]) => [field, control.read()!]));
  }

  /** The keys go back to the game. */
  private blur(): void {
    if (this.game.info.world !== "none") (document.activeElement as HTMLElement | null)?.blur();
  }

  private async submit(fields: Record<string, Value>): Promise<void> {
    this.blur();
    // Text stays in its box until it is taken, so a second Enter would send it twice.
    if (this.isSendingText) return;
    this.isSendingText = this.controls.some(([, { onTaken }]) => onTaken);
    const isTaken = await fire(this.game, this.command.name, fields);
    this.isSendingText = false;
    if (isTaken) for (const [field, control] of this.controls) control.onTaken?.(fields[field]);
  }
}

/** As the replies of a dialogue are picked. */
function picksByIndex({ inputs }: CommandForm): boolean {
  return Object.values(inputs).some(({ choices = [] }) => choices.some((source) => "by" in source && source.by));
}

/** Resolves to whether the command was taken. If it was not, a line says why. */
async function fire(game: Game, name: string, fields: Command["fields"]): Promise<boolean> {
  const label = nameOf(game.info, name);
  toast("", "answer");
  try {
    const { taken, kept } = await game.fire(name, fields, { details: true });
    if (!taken) toast(refusal(game, name), "answer");
    // A server that keeps no rooms has promised nothing.
    else if (!kept && game.info.kept)
      toast(`"${label}" was played, but the server could not save it, so a crash may undo it.`, "answer");
    return taken;
  } catch (error) {
    toast(`"${label}": ${(error as Error).message}`, "answer");
    return false;
  }
}

function refusal(game: Game, name: string): string {
  const label = labelOf(game.info, refusalLabel(name));
  return label ? fill(game, label, game.me, matchOf(game)) : `"${nameOf(game.info, name)}" is not allowed now.`;
}
