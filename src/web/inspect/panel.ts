import { html } from "../dom.js";

/** The inspector's elements, empty. */
export function panel(): HTMLElement[] {
  return [
    html(
      "div",
      { className: "toolbar" },
      html("strong", {}, "Inspector"),
      html("button", { id: "pause" }, "Pause"),
      html("button", { id: "step" }, "Step"),
      html("button", { id: "select-match", hidden: true }, "Match"),
      html("span", { id: "clock" }),
    ),
    html("pre", { id: "problems", role: "alert", hidden: true }),
    html(
      "section",
      { id: "entity" },
      html("h2", { id: "entity-name" }, "Click any entity to see its machine"),
      html("p", { id: "gone", role: "status", hidden: true }, "It is no longer in the room."),
      html("p", { id: "fault", hidden: true }),
      html("div", { id: "graph" }),
      html("ol", { id: "log", reversed: true }),
      html("div", { id: "params", className: "fields" }),
    ),
    html("section", { id: "kinds" }),
  ];
}
