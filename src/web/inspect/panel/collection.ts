import type { Value } from "../../../fsm/index.js";
import type { ElementType } from "../../../fsm/internal.js";
import { ELEMENTS, type Entries, type EntryEdit, type Field } from "../../../protocol/internal.js";
import { fieldSlot, type Holder, KEYS, type Referent, type Traits } from "../../../protocol/internal.js";
import { html, rebuild, setText } from "../../dom.js";
import type { Ask } from "../connection.js";
import { showFields } from "./fields.js";
import { linkTo } from "./referent.js";
import "./collection.css";

const PAGE_SIZE = 20;
/** The name of the one input of an element that is no record. */
const ONLY = "value";

type Summary = NonNullable<Traits["collection"]>;

const editors = new WeakMap<Element, CollectionEditor>();

/** Shows an entity's params or a kind's tuning. `inputs` gets the plain values, and `lists` the lists and maps. */
export function showValues(
  [inputs, lists]: HTMLElement[],
  owner: { entity: string } | { kind: string },
  fields: Field[],
  ask: Ask,
  canEdit: boolean,
): void {
  const edit = async (name: string, value: Value) => {
    const request =
      "entity" in owner ? { op: "set" as const, ...owner, param: name } : { op: "tune" as const, ...owner, name };
    return (await ask({ ...request, value }, { isQuiet: true })).error;
  };
  const collections = fields.filter(([, , traits]) => traits?.collection);
  const plain = fields.filter(([, , traits]) => !traits?.collection);
  showFields(inputs, owner, plain, canEdit ? edit : undefined);
  const shapes = collections.map(([name, , traits]) => [name, traits!.collection!.type, traits!.isReadOnly]);
  rebuild(lists, [owner, shapes, canEdit], () =>
    collections.map(([name, , traits]) => {
      const editor = new CollectionEditor({ ...owner, name }, traits!.collection!, ask, canEdit && !traits!.isReadOnly);
      editors.set(editor.element, editor);
      return editor.element;
    }),
  );
  collections.forEach(([, start, traits], index) =>
    editors.get(lists.children[index])!.show(start as string, traits!.collection!),
  );
}

function blankOf(type: ElementType): Value {
  if (type.kind !== "record") return { number: 0, boolean: false, text: "" }[type.kind];
  const initials = type.fields.map(({ name, type, initial }) => [name, type.kind === "boolean" ? !!initial : initial]);
  return Object.fromEntries(initials);
}

function withPart(element: Value, name: string, part: Value): Value {
  return typeof element === "object" ? ({ ...element, [name]: part } as Value) : part;
}

/** A list or a map. While it is open, it fetches a page of entries whenever the value has changed. */
class CollectionEditor {
  private readonly start = html("span", { className: "dim" });
  private readonly size = html("span");
  private readonly filter = html("input", {
    type: "search",
    maxLength: 200,
    placeholder: "Filter",
    ariaLabel: "Filter",
  });
  private readonly range = html("span", { className: "dim" });
  private readonly previous = html("button", { ariaLabel: "Previous page", onclick: () => this.turn(-1) }, "‹");
  private readonly next = html("button", { ariaLabel: "Next page", onclick: () => this.turn(1) }, "›");
  private readonly pager = html("div", { className: "row" }, this.filter, this.range, this.previous, this.next);
  private readonly rows = html("ul");
  private readonly message = html("small", { role: "alert" });
  readonly element = html("details", { className: "collection" });
  /** The element that each row shows. */
  private readonly shown = new WeakMap<HTMLElement, Value>();
  private offset = 0;
  /** What was last asked for. */
  private asked = "";
  private isWaiting = false;

  constructor(
    private readonly of: Holder,
    private summary: Summary,
    private readonly ask: Ask,
    private readonly canEdit: boolean,
  ) {
    const heading = html("summary", {}, html("bdi", {}, of.name), this.size, this.start);
    this.element.dataset.name = of.name;
    this.element.append(heading, this.pager, this.rows, canEdit ? this.newEntry() : "", this.message);
    // After Escape, a row must show again what the room has.
    this.rows.addEventListener("focusout", () => (this.asked = ""));
    this.filter.oninput = () => (this.offset = 0);
  }

  show(start: string, summary: Summary): void {
    this.summary = summary;
    setText(this.size, `${summary.size.toLocaleString()} of ${summary.type.max.toLocaleString()}`);
    setText(this.start, start);
    this.pager.hidden = summary.size <= PAGE_SIZE && !this.filter.value;
    if (this.element.open && !this.isWaiting && !this.isBeingEdited) void this.fetch();
  }

  /** The rows then stay, so that what is typed is neither lost nor put in another entry. */
  private get isBeingEdited(): boolean {
    return this.rows.querySelector("input:focus, [aria-invalid], [aria-busy]") !== null;
  }

  private turn(pages: number): void {
    this.offset = Math.max(0, this.offset + pages * PAGE_SIZE);
  }

  private async fetch(): Promise<void> {
    const page = { filter: this.filter.value, offset: this.offset, limit: PAGE_SIZE };
    const key = JSON.stringify([page, this.summary.version]);
    if (key === this.asked) return;
    this.isWaiting = true;
    const { entries } = await this.ask({ op: "entries", of: this.of, ...page }, { isQuiet: true });
    this.isWaiting = false;
    if (!entries || this.isBeingEdited) return;
    this.asked = key;
    if (this.offset === page.offset) this.offset = entries.offset;
    this.draw(entries);
  }

  private draw({ count, offset, rows, referents }: Entries): void {
    setText(this.range, count > 0 ? `${offset + 1}–${offset + rows.length} of ${count.toLocaleString()}` : "None");
    this.previous.disabled = offset === 0;
    this.next.disabled = offset + rows.length >= count;
    const referentAt = (slot: string, value: unknown) =>
      this.summary.refSlots.includes(slot) ? referents.find(({ ref }) => ref === Number(value)) : undefined;
    const remove = () => (this.canEdit ? html("button", { className: "link remove" }, "Remove") : "");
    const row = () => html("li", {}, html("bdi"), html("div", { className: "fields" }), remove());
    const keys = rows.map(([key]) => key);
    rebuild(this.rows, keys, () => rows.map(row));
    rows.forEach(([key, was], index) => {
      const [name, inputs, button] = this.rows.children[index].children as unknown as HTMLElement[];
      const referent = referentAt(KEYS, key);
      rebuild(name, [referent], () => (referent ? [`${key} `, linkTo(referent)] : [key]));
      // Inputs outlast a change of their value, so they look it up when they are used.
      this.shown.set(inputs, was);
      const edit = (part: string, value: Value) => this.editRow(inputs, key, part, value);
      showFields(inputs, key, this.fieldsOf(was, referentAt), this.canEdit ? edit : undefined);
      if (button) button.onclick = async () => setText(this.message, (await this.send({ key, was })) ?? "");
    });
  }

  private async editRow(inputs: HTMLElement, key: string, part: string, typed: Value): Promise<string | undefined> {
    const was = this.shown.get(inputs)!;
    const value = withPart(was, part, typed);
    const error = await this.send({ key, was, value });
    if (!error) this.shown.set(inputs, value);
    return error;
  }

  private fieldsOf(element: Value, referentAt?: (slot: string, value: unknown) => Referent | undefined): Field[] {
    if (typeof element !== "object") return [[ONLY, element, { referent: referentAt?.(ELEMENTS, element) }]];
    return Object.entries(element).map(([name, value]) => [
      name,
      value,
      { referent: referentAt?.(fieldSlot(ELEMENTS, name), value) },
    ]);
  }

  private newEntry(): HTMLElement {
    const { type } = this.summary;
    const key = html("input", {
      type: "text",
      placeholder: "New key",
      ariaLabel: "New key",
      hidden: type.kind === "list",
    });
    const inputs = html("div", { className: "fields" });
    // A map keeps no entry that has the default.
    let value = type.kind === "map" && type.of.kind === "number" ? 1 : blankOf(type.of);
    if (type.kind === "map" && type.of.kind === "boolean") value = true;
    showFields(inputs, null, this.fieldsOf(value), async (part, typed) => void (value = withPart(value, part, typed)));
    const add = async () => {
      const wrong = inputs.querySelector<HTMLElement>("[aria-invalid]");
      if (wrong) return wrong.focus();
      if (type.kind === "map" && key.value === "") return setText(this.message, "Type a key.");
      const error = await this.send({ key: type.kind === "map" ? key.value : undefined, value });
      setText(this.message, error ?? "");
      if (!error) key.value = "";
    };
    return html("div", { className: "new" }, key, inputs, html("button", { onclick: add }, "Add"));
  }

  private async send(edit: Omit<EntryEdit, "of">): Promise<string | undefined> {
    return (await this.ask({ op: "entry", of: this.of, ...edit }, { isQuiet: true })).error;
  }
}
