import type { Value } from "../../../fsm/index.js";
import type { Abilities, InspectedEntity, Inspection } from "../../../protocol/internal.js";
import { html, setText } from "../../dom.js";
import type { Breakpoints } from "./breakpoints.js";
import { showFields } from "./fields.js";
import { Graph } from "../graph/index.js";
import type { Ask, KindOutline } from "../connection.js";
import { Triggers } from "./triggers.js";
import { WhyNot } from "./why-not.js";

const LOG_LENGTH = 200;

function titleOf({ id, kind, title }: InspectedEntity): string {
  if (title) return `${title} (${kind} ${id})`;
  return id === kind || id.startsWith(`${kind}-`) || id.startsWith(`${kind}/`) ? id : `${kind} ${id}`;
}

/** The selected entity: its machine, its transitions and its params. */
export class EntityPanel {
  private readonly name = html("h2", { id: "entity-name" }, "Select an entity to see its machine");
  private readonly gone = html("p", { id: "gone", role: "status", hidden: true }, "It is no longer in the room.");
  private readonly fault = html("p", { id: "fault", hidden: true });
  private readonly graph = new Graph((location) => this.breakpoints.choose(location));
  private readonly whyNot = new WhyNot((state) => this.graph.reveal(state));
  private readonly log = html("ol", { id: "log", reversed: true });
  private readonly params = html("div", { id: "params", className: "fields" });
  private readonly paramsBox = html("div", {}, html("h3", {}, "Params"), this.params);
  private readonly details = html("div", { id: "details", hidden: true });
  readonly element = html("section", { id: "entity" }, this.name, this.gone, this.details);
  private readonly triggers: Triggers;
  private shown: string | undefined;

  constructor(
    private readonly ask: Ask,
    private readonly breakpoints: Breakpoints,
  ) {
    this.triggers = new Triggers(ask);
    const log = [html("h3", {}, "Transitions"), this.log];
    this.details.append(
      html("div", { id: "machine" }, this.fault, this.graph.element, breakpoints.form),
      html("div", { id: "facts" }, this.whyNot.element, ...log, this.paramsBox, this.triggers.element),
    );
  }

  show(inspection: Inspection, outlines: KindOutline[], abilities: Abilities): void {
    const { entity, transitions, restartsLog, timeline } = inspection;
    const isGone = !entity && this.shown !== undefined;
    this.gone.hidden = !isGone;
    if (timeline) setText(this.gone, "It is not in the room at this tick.");
    this.details.inert = isGone;
    this.element.classList.toggle("gone", isGone);
    if (isGone) this.graph.fillWindow(false);
    const described = outlines.find(({ kind }) => kind === entity?.kind);
    if (!entity || !described) return;
    if (entity.id !== this.shown || restartsLog) this.log.replaceChildren();
    this.shown = entity.id;
    this.details.hidden = false;
    setText(this.name, titleOf(entity));
    setText(this.fault, entity.fault ?? "");
    this.fault.hidden = !entity.fault;

    this.graph.show(entity, described.outline, inspection);
    this.whyNot.show(entity, described.outline);
    for (const { tick, from, to, reason } of transitions) {
      this.log.prepend(html("li", {}, html("time", {}, String(tick)), `${from} -> ${to}: ${reason}`));
    }
    while (this.log.children.length > LOG_LENGTH) this.log.lastChild!.remove();

    const set = async (param: string, value: Value) =>
      (await this.ask({ op: "set", entity: entity.id, param, value }, { isQuiet: true })).error;
    showFields(this.params, entity.id, entity.params, abilities.edit ? set : undefined);
    this.paramsBox.hidden = entity.params.length === 0;
    this.triggers.show(entity.id, described.triggers, abilities.edit);
    this.breakpoints.form.hidden = !abilities.pause;
  }
}
