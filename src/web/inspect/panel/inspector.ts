import { type Abilities, type AdminReply, describeTransition, type Inspection } from "../../../protocol/internal.js";
import { byId, html, setText } from "../../dom.js";
import { Breakpoints } from "./breakpoints.js";
import { EntityPanel } from "./entity.js";
import { Finder } from "./finder.js";
import { Kinds } from "./kinds.js";
import type { Ask, KindOutline, AdminConnection } from "../connection.js";
import { Messages } from "./messages.js";
import "./panel.css";

const MAX_STOP_LINES = 4;

/** The panel that shows why an entity does what it does. */
export class Inspector {
  readonly ask: Ask = async (request, options) => {
    const reply = await this.connection
      .request(request)
      .catch((error: Error): AdminReply => ({ error: error.message }));
    if (reply.error && !options?.isQuiet) this.messages.say("error", reply.error);
    if (reply.notice) this.messages.say("notice", reply.notice);
    return reply;
  };
  private readonly messages = new Messages();
  private readonly finder = new Finder(this.ask, (entity) => void this.select(entity));
  private readonly breakpoints = new Breakpoints(this.ask);
  private readonly entity = new EntityPanel(this.ask, this.breakpoints, (entity) => void this.select(entity));
  private readonly kinds: Kinds;
  private readonly pause = html("button", { id: "pause" }, "Pause");
  private readonly step = html("button", { id: "step", onclick: () => this.ask({ op: "step" }) }, "Step");
  private readonly match = html("button", { id: "select-match", onclick: () => this.select("match") }, "Match");
  private readonly clock = html("span", { id: "clock" });
  private readonly sections = html("div", { id: "sections" });
  selected: string | undefined;
  private outlines: KindOutline[] = [];
  private abilities: Abilities | undefined;
  private revision: number | undefined;
  private stoppedAt: number | undefined;

  constructor(private readonly connection: AdminConnection) {
    this.kinds = new Kinds(this.ask, connection, (kind, state) => this.finder.find(kind, state));
    const toolbar = html(
      "div",
      { className: "row" },
      html("strong", {}, "Inspector"),
      this.pause,
      this.step,
      this.match,
      this.clock,
    );
    this.sections.append(this.finder.element, this.entity.element, this.breakpoints.element, this.kinds.element);
    this.pause.onclick = () => this.ask({ op: "pause" });
    const panel = byId("inspector");
    panel.replaceChildren(html("div", { id: "top" }, toolbar, this.messages.element), this.sections);
    panel.hidden = false;
    // A button that kept the focus would be pressed again by Space.
    panel.onclick = ({ target, detail }) => {
      if (detail > 0) (target as HTMLElement).closest<HTMLElement>("button, summary")?.blur();
    };
    for (const element of [this.pause, this.step, this.match, this.sections]) element.hidden = true;
    void this.open();
  }

  async select(entity: string | undefined): Promise<void> {
    const { error } = await this.ask({ op: "select", entity: entity ?? null });
    if (error) return;
    this.selected = entity;
    this.connection.onSelect?.(entity);
  }

  /** Call when the server has forgotten this panel, as it does with a lost connection. */
  async reopen(selected: string | undefined): Promise<void> {
    this.selected = selected;
    this.connection.onSelect?.(selected);
    await this.open();
    if (this.selected !== undefined) await this.ask({ op: "select", entity: this.selected }, { isQuiet: true });
  }

  show(inspection: Inspection): void {
    const { revision, paused, tick, tickMs, stoppedAt } = inspection;
    // This includes the first inspection, since the machines may have changed after they were fetched.
    if (revision !== this.revision) void this.open();
    this.revision = revision;
    const { abilities } = this;
    if (!abilities) return;
    setText(this.pause, paused ? "Resume" : "Pause");
    this.pause.onclick = () => this.ask({ op: paused ? "resume" : "pause" });
    setText(this.clock, `tick ${tick}${tickMs > 0 ? ` · ${tickMs.toFixed(2)} ms` : ""}`);
    const stop =
      stoppedAt &&
      [
        `Paused in tick ${stoppedAt.tick}: ${stoppedAt.entity}, ${this.breakpoints.describe(stoppedAt.breakpoint)}`,
        ...stoppedAt.transitions.slice(0, MAX_STOP_LINES).map(describeTransition),
      ].join("\n");
    this.messages.show(inspection, paused ? stop : undefined);
    if (stoppedAt && stoppedAt.tick !== this.stoppedAt && stoppedAt.entity !== this.selected)
      void this.select(stoppedAt.entity);
    this.stoppedAt = stoppedAt?.tick;
    this.finder.update(this.selected);
    this.entity.show(inspection, this.outlines, abilities);
    this.breakpoints.show(inspection);
    this.kinds.show(inspection, abilities);
  }

  private async open(): Promise<void> {
    const reply = await this.ask({ op: "open" });
    const { outlines, abilities, game, error } = reply;
    if (!outlines || !abilities)
      return this.messages.show({ problems: [this.connection.remedy ?? error!], warnings: [] });
    this.outlines = outlines;
    this.abilities = abilities;
    this.breakpoints.useOutlines(outlines);
    this.sections.hidden = false;
    this.pause.hidden = this.step.hidden = !abilities.pause;
    this.match.hidden = !game?.hasMatch;
    this.connection.onOpen?.(reply);
  }
}
