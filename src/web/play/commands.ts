import type { Command, Game } from "../../client/index.js";
import { byId, html, rebuild, setText } from "../dom.js";

const ANSWER_MS = 4000;

/** A form for each of the game's commands, and a line that says when one is refused. */
export class Commands {
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly game: Game) {}

  update(): void {
    const { commands } = this.game;
    rebuild(byId("commands"), commands, () => commands.map((command) => this.form(command)));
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
      { className: "card row", ariaLabel: name },
      ...inputs.map(({ field, input }) => html("label", {}, field, input)),
      html("button", {}, name),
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
    this.say("");
    try {
      if (!(await this.game.fire(name, fields))) this.say(`"${name}" was refused.`);
    } catch (error) {
      this.say(`"${name}" failed: ${(error as Error).message}`);
    }
  }

  private say(text: string): void {
    setText(byId("answer"), text);
    clearTimeout(this.timer);
    if (text) this.timer = setTimeout(() => this.say(""), ANSWER_MS);
  }
}
