import type { Command, Game } from "../../../client/index.js";
import { refusalLabel } from "../../../protocol/internal.js";
import { byId, html, rebuild } from "../../dom.js";
import { mayBeTaken } from "./conditions.js";
import { toast } from "./toast.js";
import { fill, labelOf, nameOf } from "./words.js";

/** A form for each of the game's commands, and a line that says when one is refused. */
export class Commands {
  constructor(private readonly game: Game) {}

  update(): void {
    const { commands, status, info } = this.game;
    rebuild(byId("commands"), commands, () => commands.map((command) => this.form(command)));
    byId("commands")
      .querySelectorAll("form")
      .forEach((form, index) => {
        const isPossible = status === "playing" && mayBeTaken(this.game, commands[index].name);
        form.querySelector("button")!.disabled = !isPossible;
        // Over a stage, a button that does nothing is only in the way.
        form.hidden = !isPossible && info.world !== "none";
      });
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
      const { taken, kept } = await this.game.fire(name, fields, { details: true });
      if (!taken) toast(this.refusal(name), "answer");
      // A server that keeps no rooms has promised nothing.
      else if (!kept && this.game.info.kept)
        toast(`"${label}" was played, but the server could not save it, so a crash may undo it.`, "answer");
    } catch (error) {
      toast(`"${label}": ${(error as Error).message}`, "answer");
    }
  }

  private refusal(name: string): string {
    const { game } = this;
    const label = labelOf(game.info, refusalLabel(name));
    if (!label) return `"${nameOf(game.info, name)}" is not allowed now.`;
    return fill(game, label, { ...game.match?.params, ...game.me.params });
  }
}
