import type { Abilities, InspectedEntity, Inspection } from "../../../protocol/internal.js";
import { html, rebuild, setText } from "../../dom.js";
import type { Breakpoints } from "./breakpoints.js";
import { showValues } from "./collection.js";
import { Graph } from "../graph/index.js";
import type { Ask, KindOutline } from "../connection.js";
import { Log } from "./log.js";
import { Triggers } from "./triggers.js";
import { WhyNot } from "./why-not.js";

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
  private readonly log = new Log();
  private readonly params = html("div", { id: "params", className: "fields" });
  private readonly lists = html("div", { id: "lists" });
  private readonly paramsBox = html("div", {}, html("h3", {}, "Params"), this.params, this.lists);
  private readonly machine = html("div", { id: "machine" });
  private readonly details = html("div", { id: "details", hidden: true });
  readonly element = html("section", { id: "entity" }, this.name, this.gone, this.details);
  private readonly triggers: Triggers;
  private shown: string | undefined;

  constructor(
    private readonly ask: Ask,
    private readonly breakpoints: Breakpoints,
    select: (entity: string) => void,
  ) {
    this.details.onclick = ({ target }) => {
      const link = (target as Element).closest<HTMLButtonElement>(".referent");
      if (link) select(link.value);
    };
    this.triggers = new Triggers(ask);
    const log = [html("h3", {}, "Transitions"), this.log.element];
    this.machine.append(this.fault, this.graph.element, breakpoints.form);
    this.details.append(
      this.machine,
      html("div", { id: "facts" }, this.whyNot.element, ...log, this.paramsBox, this.triggers.element),
    );
  }

  show(inspection: Inspection, outlines: KindOutline[], abilities: Abilities): void {
    const { entity, restartsLog, timeline, stoppedAt } = inspection;
    const isGone = !entity && this.shown !== undefined;
    this.gone.hidden = !isGone;
    if (timeline) setText(this.gone, "It is not in the room at this tick.");
    // Its log stays of use: it may name whoever killed it.
    for (const part of [this.machine, this.paramsBox, this.triggers.element]) part.inert = isGone;
    this.element.classList.toggle("gone", isGone);
    if (isGone) this.graph.fillWindow(false);
    const described = outlines.find(({ kind }) => kind === entity?.kind);
    // The last transitions of one that has gone arrive without it.
    if (isGone) for (const traced of inspection.transitions) this.log.add(traced);
    if (!entity || !described) return;
    const isAnother = entity.id !== this.shown;
    if (isAnother || restartsLog) this.log.clear();
    // One that a breakpoint has stopped is selected only afterwards. A recording sends its whole past anyway.
    const { transitions } = isAnother && !timeline && stoppedAt?.entity === entity.id ? stoppedAt : inspection;
    this.shown = entity.id;
    this.details.hidden = false;
    rebuild(this.name, [titleOf(entity), entity.ref], () => [
      titleOf(entity),
      entity.ref === undefined ? "" : html("span", { className: "dim", title: "Its ref" }, ` #${entity.ref}`),
    ]);
    setText(this.fault, entity.fault ?? "");
    this.fault.hidden = !entity.fault;

    this.graph.show(entity, described.outline, { ...inspection, transitions });
    this.whyNot.show(entity, described.outline);
    for (const traced of transitions) this.log.add(traced);

    showValues([this.params, this.lists], { entity: entity.id }, entity.params, this.ask, abilities.edit);
    this.paramsBox.hidden = entity.params.length === 0;
    this.triggers.show(entity.id, described.triggers, abilities.edit);
    this.breakpoints.form.hidden = !abilities.pause;
  }
}
