import type { Inspection } from "../../../protocol/internal.js";
import { html, rebuild } from "../../dom.js";

const SHOWN_MS = 8000;

type Level = "error" | "warning" | "notice" | "stop";

/** The panel's errors and notices. They stay in sight when the panel is scrolled. */
export class Messages {
  readonly element = html("div", { id: "messages", role: "alert" });
  private lasting: [Level, string][] = [];
  private passing: [Level, string][] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;

  /** Shows a message for a few seconds, replacing the last such message. */
  say(level: Level, text: string): void {
    this.passing = [[level, text]];
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.passing = [];
      this.draw();
    }, SHOWN_MS);
    this.draw();
  }

  /** Shows these until the next call. */
  show({ problems, warnings }: Pick<Inspection, "problems" | "warnings">, stop?: string): void {
    const all: [Level, string][] = [
      ["stop", stop ?? ""],
      ["error", problems.join("\n")],
      ["warning", warnings.join("\n")],
    ];
    this.lasting = all.filter(([, text]) => text);
    this.draw();
  }

  private draw(): void {
    const all = [...this.passing, ...this.lasting];
    rebuild(this.element, all, () => all.map(([className, text]) => html("p", { className }, text)));
  }
}
