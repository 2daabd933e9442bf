import type { Command, Game } from "../../../client/index.js";
import { Driver, type Transition } from "../../../fsm/internal.js";
import { byId, html, rebuild } from "../../dom.js";
import { toast } from "./toast.js";
import { nameOf } from "./words.js";

/** A form for each of the game's commands, and a line that says when one is refused. */
export class Commands {
  constructor(private readonly game: Game) {}

  update(): void {
    const { commands, status } = this.game;
    rebuild(byId("commands"), commands, () => commands.map((command) => this.form(command)));
    byId("commands")
      .querySelectorAll("form")
      .forEach((form, index) => (form.hidden = status !== "playing" || !this.mayBeTaken(commands[index].name)));
  }

  /**
   * False only if the command is sure to be refused: it is an unbuffered trigger of the predicted player, and no active
   * state listens for it, or the match or the player's team rules it out.
   */
  private mayBeTaken(name: string): boolean {
    const { predictor } = this.game;
    const trigger = predictor?.ready ? predictor.population.machine.model.triggers.get(name) : undefined;
    if (!trigger || trigger.bufferSeconds > 0) return true;
    const driver = new Driver(predictor!.population);
    // A condition on the player's own values, such as `grounded`, would make the button flicker.
    const isRuledOut = (transition: Transition) =>
      transition.reads.size > 0 &&
      [...transition.reads].every(({ isInput }) => isInput) &&
      driver.failsCondition(0, transition);
    return driver
      .activeStates(0)
      .flatMap(({ any, transitions }) => [...any, ...transitions])
      .some((transition) => transition.trigger === trigger && !isRuledOut(transition));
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
