import type { AdminRequest, Inspection, SeekTarget, Timeline } from "../../protocol/internal.js";
import { html, rebuild, setText, svg } from "../dom.js";
import type { Ask } from "./connection.js";
import "./timeline.css";

const SKIP_SECONDS = 5;
/** SVG paths in a box of 12 by 12. Fonts draw these symbols at odd sizes, or as emoji. */
const ICONS = {
  play: "M2 1l9 5-9 5z",
  pause: "M2 1h3v10H2zM7 1h3v10H7z",
  back: "M8 1L1 6l7 5zM9 1h2v10H9z",
  step: "M1 1h2v10H1zM4 1l7 5-7 5z",
  previous: "M0 6l3-4 3 4-3 4zM12 2L7 6l5 4z",
  next: "M12 6L9 2 6 6l3 4zM0 2l5 4-5 4z",
};

function clockOf(ticks: number, tickRate: number): string {
  const tenths = Math.floor((ticks * 10) / tickRate);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}

function percent(share: number): string {
  return `${Math.floor(share * 100)}%`;
}

function label(button: HTMLElement, icon: keyof typeof ICONS, name: string, key: string): void {
  Object.assign(button, { ariaLabel: name, title: `${name} (${key})` });
  rebuild(button, icon, () => [svg("svg", { viewBox: "0 0 12 12" }, svg("path", { d: ICONS[icon] }))]);
}

/** The controls of a recording. */
export class TimelineBar {
  readonly element = html("section", { id: "timeline", ariaLabel: "Timeline" });
  private readonly play = html("button", { id: "play", onclick: () => this.toggle() });
  private readonly back = html("button", { id: "back", onclick: () => this.seek("back") });
  private readonly step = html("button", { id: "forward", onclick: () => this.send({ op: "step" }) });
  private readonly previous = html("button", { id: "previous", onclick: () => this.seek("previous") });
  private readonly next = html("button", { id: "next", onclick: () => this.seek("next") });
  private readonly tick = html("input", { id: "tick", type: "number", required: true });
  private readonly slider = html("input", { id: "slider", type: "range", ariaLabel: "Position" });
  private readonly marks = html("div", { id: "marks" });
  private readonly status = html("p", { id: "timeline-status" });
  private readonly flaws = html("p", { id: "flaws", role: "status" });
  private readonly waiting: AdminRequest[] = [];
  private isDragged = false;
  private isPaused = true;
  private skipTicks = 1;

  constructor(private readonly ask: Ask) {
    const { play, back, step, previous, next, tick, slider } = this;
    label(back, "back", "Step back", "Left");
    label(step, "step", "Step forward", "Right");
    label(previous, "previous", "Previous transition", "P");
    label(next, "next", "Next transition", "N");
    const form = html("form", { noValidate: true }, html("label", {}, "tick ", tick));
    const controls = html("div", { className: "row" }, previous, back, play, step, next, form);
    this.element.append(html("div", { id: "track" }, this.marks, slider), controls, this.status, this.flaws);

    slider.oninput = () => this.seek(slider.valueAsNumber);
    slider.onpointerdown = () => (this.isDragged = true);
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (this.isDragged = false));
    tick.onchange = () => tick.value && this.seek(Math.round(tick.valueAsNumber));
    form.onsubmit = (event) => {
      event.preventDefault();
      tick.blur();
    };
    // A button that kept the focus would be pressed again by Space.
    controls.onclick = ({ target, detail }) => detail > 0 && (target as Element).closest("button")?.blur();
    addEventListener("keydown", (event) => this.onKey(event));
  }

  show({ tick, paused }: Inspection, timeline: Timeline): void {
    const { name, first, last, tickRate, progress, differsAt, cutShort, marks } = timeline;
    document.title = `${name} · Tickstate`;
    this.isPaused = paused;
    this.skipTicks = SKIP_SECONDS * tickRate;
    label(this.play, paused ? "play" : "pause", paused ? "Play" : "Pause", "Space");
    for (const input of [this.slider, this.tick]) Object.assign(input, { min: first, max: last });
    if (!this.isDragged && this.waiting.length === 0) this.slider.value = String(tick);
    if (document.activeElement !== this.tick) this.tick.value = String(tick);
    this.back.disabled = tick === first;
    this.step.disabled = tick === last;
    this.previous.disabled = marks?.previous === undefined;
    this.next.disabled = marks?.next === undefined;

    const mark = (at: number, className = "") => {
      const element = html("i", { className });
      element.style.left = `${(100 * (at - first)) / Math.max(1, last - first)}%`;
      return element;
    };
    rebuild(this.marks, [first, last, differsAt, marks?.ticks], () => [
      ...(differsAt === undefined ? [] : [mark(differsAt, "differs")]),
      ...(marks?.ticks ?? []).map((at) => mark(at)),
    ]);

    const parts = [`${clockOf(tick, tickRate)} / ${clockOf(last, tickRate)}`];
    if (progress !== undefined) parts.push(`indexing ${percent(progress)}`);
    else if (!marks) parts.push("select an entity for marks");
    if (marks?.progress !== undefined) parts.push(`finding transitions ${percent(marks.progress)}`);
    else if (marks) parts.push(`${marks.count.toLocaleString()} ${marks.count === 1 ? "transition" : "transitions"}`);
    setText(this.status, parts.join(" · "));
    const differs = `The hash differs at tick ${differsAt}. What follows may not be what happened.`;
    setText(this.flaws, [differsAt !== undefined && differs, cutShort].filter(Boolean).join(" "));
  }

  private onKey(event: KeyboardEvent): void {
    const target = event.target as Element;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target !== this.slider && target.closest("input, select, textarea")) return;
    if (event.key === " " && target.closest("button, summary")) return;
    // The camera and the graph take the arrows while they have the focus.
    if (event.key.startsWith("Arrow") && target.closest("canvas, #graph")) return;
    const skip = (sign: number) => this.seek((this.slider.valueAsNumber += sign * this.skipTicks));
    const back = () => (event.shiftKey ? skip(-1) : this.seek("back"));
    const forward = () => (event.shiftKey ? skip(1) : this.send({ op: "step" }));
    const action = {
      " ": () => this.toggle(),
      arrowleft: back,
      ",": back,
      arrowright: forward,
      ".": forward,
      p: () => this.seek("previous"),
      n: () => this.seek("next"),
      home: () => this.seek(Number(this.slider.min)),
      end: () => this.seek(Number(this.slider.max)),
    }[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    // A key that is held must not run ahead of the server.
    if (!event.repeat || (this.waiting.length === 0 && event.key !== " ")) action();
  }

  private toggle(): void {
    this.isPaused = !this.isPaused;
    void this.send({ op: this.isPaused ? "pause" : "resume" });
  }

  private seek(to: SeekTarget): void {
    // While a seek is under way, only the latest position of a drag is kept.
    if (typeof to === "number") this.waiting.splice(1);
    void this.send({ op: "seek", to });
  }

  /** Sends requests one at a time, so that they are handled in order. */
  private async send(request: AdminRequest): Promise<void> {
    if (this.waiting.push(request) > 1) return;
    for (; this.waiting.length > 0; this.waiting.shift()) await this.ask(this.waiting[0]);
  }
}
