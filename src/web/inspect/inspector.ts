import type { AdminReply, AdminRequest, Inspection, RoomStatus } from "../../protocol/internal.js";
import { byId, html, rebuild, setText } from "../dom.js";
import { showFields } from "./fields.js";
import { Graph } from "./graph.js";
import { panel } from "./panel.js";

const LOG_LENGTH = 200;
const ERROR_MS = 6000;

/** The panel's way to a room. */
export interface Link {
  status(): RoomStatus;
  request(request: AdminRequest): Promise<AdminReply>;
  canPause: boolean;
  /** The kinds that an admin can add. */
  spawnable: string[];
  hasMatch?: boolean;
  /** Shown under the error when the inspector cannot be opened. */
  remedy?: string;
}

/** The panel that shows why an entity does what it does. */
export class Inspector {
  private selected: string | undefined;
  private outlines: NonNullable<AdminReply["outlines"]> = [];
  private graph: Graph | undefined;
  private revision = -1;
  private error = { text: "", until: 0 };

  constructor(private readonly link: Link) {
    byId("inspector").replaceChildren(...panel());
    byId("inspector").hidden = false;
    byId("pause").onclick = () => this.ask({ op: link.status().paused ? "resume" : "pause" });
    byId("step").onclick = () => this.ask({ op: "step" });
    byId("select-match").onclick = () => this.select("match");
    // A button that kept the focus would be pressed again by Space.
    byId("inspector").onclick = ({ target, detail }) =>
      detail > 0 && (target as HTMLElement).closest<HTMLElement>("button, summary")?.blur();
    void this.open();
  }

  async select(entity: string | undefined): Promise<void> {
    this.selected = entity;
    await this.ask({ op: "select", entity: entity ?? null });
    byId("log").replaceChildren();
  }

  /** Call when the server has forgotten this panel, as it does with a lost connection. */
  async reopen(): Promise<void> {
    await this.open();
    await this.select(this.selected);
  }

  private async open(): Promise<void> {
    this.revision = this.link.status().revision;
    const { outlines, error } = await this.ask({ op: "open" });
    this.outlines = outlines ?? [];
    byId("entity").hidden = !outlines;
    for (const id of ["pause", "step"]) byId(id).hidden = !outlines || !this.link.canPause;
    byId("select-match").hidden = !outlines || !this.link.hasMatch;
    if (error && this.link.remedy) this.showProblems([this.link.remedy]);
  }

  private async ask(request: AdminRequest): Promise<AdminReply> {
    const reply = await this.link.request(request).catch((error: Error): AdminReply => ({ error: error.message }));
    if (reply.error) {
      this.error = { text: reply.error, until: performance.now() + ERROR_MS };
      this.showProblems([]);
    }
    return reply;
  }

  private showProblems(problems: string[]): void {
    const lines = performance.now() < this.error.until ? [this.error.text, ...problems] : problems;
    setText(byId("problems"), lines.join("\n"));
    byId("problems").hidden = lines.length === 0;
  }

  show(inspection: Inspection): void {
    const { revision, paused, tick } = this.link.status();
    if (revision !== this.revision) void this.open();
    setText(byId("pause"), paused ? "Resume" : "Pause");
    // A room that cannot be paused is not timed either.
    setText(byId("clock"), `tick ${tick}${this.link.canPause ? ` · ${inspection.tickMs.toFixed(2)} ms` : ""}`);
    this.showProblems(inspection.problems);
    this.showEntity(inspection);
    this.showKinds(inspection);
  }

  private showEntity({ entity, transitions }: Inspection): void {
    const isGone = !entity && !!byId("graph").firstChild;
    byId("gone").hidden = !isGone;
    byId("entity").classList.toggle("gone", isGone);
    if (!entity || entity.id !== this.selected) return;
    const outline = this.outlines.find(({ kind }) => kind === entity.kind)?.outline;
    rebuild(byId("graph"), [entity.id, outline], () => {
      this.graph = outline && new Graph(outline);
      return this.graph ? [this.graph.element] : [];
    });
    this.graph?.light(entity.active);
    setText(
      byId("entity-name"),
      entity.id === entity.kind || entity.id.startsWith(`${entity.kind}-`) || entity.id.startsWith(`${entity.kind}/`)
        ? entity.id
        : `${entity.kind} ${entity.id}`,
    );
    setText(byId("fault"), entity.fault ?? "");
    byId("fault").hidden = !entity.fault;
    byId("graph").classList.toggle("faulted", !!entity.fault);
    showFields(byId("params"), entity.id, entity.params, (param, value) =>
      this.ask({ op: "set", entity: entity.id, param, value }),
    );

    const log = byId("log");
    for (const { tick, from, to, reason } of transitions) {
      log.prepend(html("li", {}, html("time", {}, String(tick)), `${from} -> ${to}: ${reason}`));
      this.graph?.markTaken(from, to);
    }
    while (log.children.length > LOG_LENGTH) log.lastChild!.remove();
  }

  private showKinds({ kinds, entity }: Inspection): void {
    const panel = byId("kinds");
    rebuild(
      panel,
      kinds.map(({ kind }) => kind),
      () => [
        html("h2", {}, "Kinds and their tuning"),
        ...kinds.map(({ kind }) => this.kindPanel(kind, this.link.spawnable.includes(kind))),
      ],
    );
    panel.querySelectorAll("details").forEach((details, index) => {
      const { kind, count, faulted, states, tuning } = kinds[index];
      const counts = states
        .filter(([, inState]) => inState > 0)
        .map(([name, inState]) => `${name} ${inState.toLocaleString()}`);
      setText(details.querySelector("b")!, `${kind} × ${count.toLocaleString()}`);
      rebuild(details.querySelector(".census")!, [counts, faulted], () => [
        counts.join(" · "),
        html("em", {}, faulted ? ` · ${faulted} frozen` : ""),
      ]);
      showFields(details.querySelector(".fields")!, kind, tuning, (name, value) =>
        this.ask({ op: "tune", kind, name, value }),
      );
      if (entity && details.dataset.shownFor !== entity.id) details.open = kind === entity.kind;
      details.dataset.shownFor = entity?.id;
    });
  }

  private kindPanel(kind: string, canSpawn: boolean): HTMLElement {
    const spawn = (count: number) =>
      html("button", { onclick: () => this.ask({ op: "spawn", kind, count }) }, `Spawn ${count}`);
    const summary = html("summary", {}, html("b"), html("span", { className: "census" }));
    const details = html(
      "details",
      {},
      summary,
      html("div", { className: "fields" }),
      html("p", { className: "row" }, ...(canSpawn ? [1, 10, 100].map(spawn) : [])),
    );
    details.dataset.kind = kind;
    return details;
  }
}
