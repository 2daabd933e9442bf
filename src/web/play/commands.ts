import type { Command, Game } from "../../client/index.js";
import { Driver, type State } from "../../fsm/internal.js";
import { byId, html, rebuild } from "../dom.js";
import { toast } from "./toast.js";
import { nameOf } from "./words.js";

/** A form for each of the game's commands, and a line that says when one is refused. */
export class Commands {
  constructor(private readonly game: Game) {}

  update(): void {
    const { commands } = this.game;
    rebuild(byId("commands"), commands, () => commands.map((command) => this.form(command)));
    byId("commands")
      .querySelectorAll("form")
      .forEach((form, index) => (form.hidden = !this.mayBeTaken(commands[index].name)));
  }

  /** False only where that is sure: it goes to the predicted player at once, and no active state listens for it. */
  private mayBeTaken(name: string): boolean {
    const { predictor } = this.game;
    const trigger = predictor?.ready ? predictor.population.machine.model.triggers.get(name) : undefined;
    if (!trigger || trigger.bufferSeconds > 0) return true;
    const listens = (state: State | undefined): boolean =>
      !!state && ([...state.any, ...state.transitions].some((it) => it.trigger === trigger) || listens(state.parent));
    return new Driver(predictor!.population).activeLeaves(0).some(listens);
  }

  private form({ name, fields }: Command): HTMLElement {
    const inputs = Object.entries(fields).map(([field, initial]) => {
      const input =
        typeof initial === "boolean"
          ? html("input", { type: "checkbox", checked: initial })
          : html("input", { type: "number", step: "any", required: true, value: String(initial) });
      return { field, input };
    });
    const form = html(
      "form",
      { ariaLabel: name },
      ...inputs.map(({ field, input }) => html("label", {}, nameOf(this.game.info, field), input)),
      html("button", { className: "primary" }, nameOf(this.game.info, name)),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      // The keys go back to the game.
      if (this.game.info.world !== "none") (document.activeElement as HTMLElement | null)?.blur();
      const values = inputs.map(({ field, input }) => [
        field,
        input.type === "checkbox" ? input.checked : input.valueAsNumber,
      ]);
      void this.fire(name, Object.fromEntries(values));
    };
    return form;
  }

  private async fire(name: string, fields: Command["fields"]): Promise<void> {
    const label = nameOf(this.game.info, name);
    toast("", "answer");
    try {
      if (!(await this.game.fire(name, fields))) toast(`"${label}" is not allowed now.`, "answer");
    } catch (error) {
      toast(`"${label}" did not get through. ${(error as Error).message}`, "answer");
    }
  }
}
