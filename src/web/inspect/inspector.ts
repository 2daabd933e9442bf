import type { Room } from "@colyseus/sdk";
import type { AdminReply, AdminRequest, Inspection } from "../../protocol/internal.js";
import { byId, html, rebuild, setText } from "../dom.js";
import { showFields } from "./fields.js";
import { Graph } from "./graph.js";

const LOG_LENGTH = 200;
const ERROR_MS = 6000;

/** What the panel needs of a room's state. */
interface RoomState {
  tick: number;
  paused: boolean;
  /** Goes up when machines are reloaded. */
  revision: number;
}

/** The panel that shows why an entity does what it does. Every request carries the admin token. */
export class Inspector {
  private selected: string | undefined;
  private outlines: NonNullable<AdminReply["outlines"]> = [];
  private graph: Graph | undefined;
  private revision = -1;
  private error = { text: "", until: 0 };

  constructor(
    private readonly room: Room,
    private readonly token: string,
  ) {
    byId("inspector").hidden = false;
    room.onMessage("inspection", (json: string) => this.show(JSON.parse(json)));
    room.onReconnect(() => void this.open().then(() => this.select(this.selected)));
    byId("pause").onclick = () => this.ask({ op: this.state.paused ? "resume" : "pause" });
    byId("step").onclick = () => this.ask({ op: "step" });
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

  private get state(): RoomState {
    return this.room.state as RoomState;
  }

  private async open(): Promise<void> {
    this.revision = this.state.revision;
    const { outlines, error } = await this.ask({ op: "open" });
    this.outlines = outlines ?? [];
    for (const id of ["pause", "step", "entity"]) byId(id).hidden = !outlines;
    if (error)
      this.showProblems([
        "Open the admin address that the server printed. It changes at each start unless TICKSTATE_ADMIN_TOKEN is set.",
      ]);
  }

  private async ask(request: AdminRequest): Promise<AdminReply> {
    const reply: AdminReply = await this.room.request("admin", { ...request, token: this.token }).then(
      (json) => JSON.parse(json as string),
      (error: Error) => ({ error: error.message }),
    );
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

  private show(inspection: Inspection): void {
    const { revision, paused, tick } = this.state;
    if (revision !== this.revision) void this.open();
    setText(byId("pause"), paused ? "Resume" : "Pause");
    setText(byId("clock"), `tick ${tick} · ${inspection.tickMs.toFixed(2)} ms`);
    this.showProblems(inspection.problems);
    this.showEntity(inspection);
    this.showKinds(inspection);
  }

  private showEntity({ entity, transitions }: Inspection): void {
    if (!entity || entity.id !== this.selected) return;
    const outline = this.outlines.find(({ kind }) => kind === entity.kind)?.outline;
    rebuild(byId("graph"), [entity.id, outline], () => {
      this.graph = outline && new Graph(outline);
      return this.graph ? [this.graph.element] : [];
    });
    this.graph?.light(entity.active);
    setText(byId("entity-name"), entity.id.startsWith(`${entity.kind}-`) ? entity.id : `${entity.kind} ${entity.id}`);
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
        ...kinds.map(({ kind }, index) => this.kindPanel(kind, index > 0)),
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
