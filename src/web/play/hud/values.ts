import type { Game } from "../../../client/index.js";
import type { Value } from "../../../fsm/index.js";
import { ELEMENTS, fieldSlot, PLACEHOLDER } from "../../../protocol/internal.js";
import { html, rebuild, setHidden } from "../../dom.js";
import { captionOf, fill, format, formatKey, hintsOf, type Owner } from "./words.js";

/** Of a long list the last entries are shown, and of a long map the first. */
const MAX_ENTRIES = 200;
/** Names change as entities come and go, so even a value that is the same is written again this often. */
const REFRESH_MS = 500;

/** A param as text, in the form in which it is drawn. `more` is how many entries are left out. */
type Shown = { caption: string; more?: number } & (
  | { form: "plain"; text: string }
  | { form: "items"; items: [name: string, amount: string][] }
  | { form: "lines"; lines: [who: string, text: string][] }
  | { form: "table"; head: string[]; rows: string[][] }
);

const drawn = new WeakMap<Element, { value: Value; at: number }>();

/** Shows synced params, the plain ones first. Each has its own element, so a list keeps its scroll while others change. */
export function showValues(game: Game, element: Element, owner: Owner): void {
  const { params } = owner;
  const isLong = (name: string) => Number(typeof params[name] === "object");
  const names = Object.keys(params)
    .sort()
    .sort((a, b) => isLong(a) - isLong(b));
  rebuild(element, names, () => names.map(slotFor));
  const now = performance.now();
  names.forEach((name, index) => {
    const [child, value] = [element.children[index] as HTMLElement, params[name]];
    const last = drawn.get(child);
    if (isLong(name) && last?.value === value && now - last.at < REFRESH_MS) return;
    drawn.set(child, { value, at: now });
    draw(child, describe(game, owner, name));
  });
}

function slotFor(name: string): HTMLElement {
  const slot = html("div");
  slot.dataset.param = name;
  return slot;
}

/** The key is the formatted text, so that a change too small to see rebuilds nothing. */
function draw(element: HTMLElement, shown: Shown | undefined): void {
  const className = shown ? `value ${shown.form}` : "";
  if (element.className !== className) element.className = className;
  setHidden(element, !shown);
  let scroll: { top: number; height: number } | undefined;
  rebuild(element, shown ?? null, () => {
    const old = element.querySelector(".entries");
    if (old?.scrollTop) scroll = { top: old.scrollTop, height: old.scrollHeight };
    return shown ? partsOf(shown) : [];
  });
  const entries = scroll && element.querySelector(".entries");
  // Lines scroll from their foot, so they follow the newest unless the player has scrolled back.
  if (entries) entries.scrollTop = scroll!.top - (shown!.form === "lines" ? entries.scrollHeight - scroll!.height : 0);
}

function partsOf(shown: Shown): (Node | string)[] {
  if (shown.form === "plain") return [`${shown.caption} `, html("b", { dir: "auto" }, shown.text)];
  const caption = html(
    "span",
    { className: "caption" },
    shown.caption,
    shown.more ? ` (${shown.more} more not shown)` : "",
  );
  const entries = html("div", { className: "entries", tabIndex: -1 });
  const text = (words: string) => html("bdi", {}, words);
  if (shown.form === "items") {
    const item = ([name, amount]: string[]) =>
      html("span", {}, text(name), amount && " ", html("b", { dir: "auto" }, amount));
    entries.append(...shown.items.map(item));
  } else if (shown.form === "lines") {
    entries.role = "log";
    const line = ([who, said]: string[]) => html("p", {}, html("b", {}, text(who)), who && " ", text(said));
    entries.append(html("div", {}, ...shown.lines.map(line)));
  } else {
    const row = (tag: "th" | "td", cells: string[]) =>
      html("tr", {}, ...cells.map((cell) => html(tag, {}, text(cell))));
    entries.append(html("table", {}, row("th", shown.head), ...shown.rows.map((cells) => row("td", cells))));
  }
  return [caption, entries];
}

/** A label with a placeholder is a whole sentence, which is left out while its param is 0, false or empty. */
function describe(game: Game, owner: Owner, name: string): Shown | undefined {
  const { kind, params } = owner;
  const [caption, value] = [captionOf(game, name), params[name]];
  const isEmpty = typeof value === "object" ? Object.keys(value).length === 0 : value === "";
  const { refs = [], typed = [] } = hintsOf(game, kind);
  if (!caption || isEmpty || (value === 0 && refs.includes(name))) return undefined;
  if (caption.search(PLACEHOLDER) >= 0)
    return value ? { form: "plain", caption: "", text: fill(game, caption, owner) } : undefined;
  if (typeof value !== "object") return { form: "plain", caption, text: format(game, kind, name, value) };

  const isList = Array.isArray(value);
  const all = Object.entries(value);
  const entries = isList ? all.slice(-MAX_ENTRIES) : all.slice(0, MAX_ENTRIES);
  const common = { caption, more: all.length - entries.length };
  const slot = name + ELEMENTS;
  const keyOf = (key: string) => formatKey(game, kind, name, key);
  const [[, first]] = entries;
  if (typeof first !== "object") {
    const texts = entries.map(([, element]) => format(game, kind, slot, element));
    if (isList && (typed.includes(slot) || texts.some(isSentence)))
      return { ...common, form: "lines", lines: texts.map((text) => ["", text]) };
    if (isList) return { ...common, form: "items", items: texts.map((text) => [text, ""]) };
    const amountOf = (text: string) => (typeof first === "boolean" ? "" : text);
    return { ...common, form: "items", items: entries.map(([key], index) => [keyOf(key), amountOf(texts[index])]) };
  }

  const fields = Object.keys(first).filter((field) => captionOf(game, field));
  const rows = entries.map(([key, record]) => [
    ...(isList ? [] : [keyOf(key)]),
    ...fields.map((field) => format(game, kind, fieldSlot(slot, field), (record as typeof first)[field])),
  ]);
  const [who, said] = fields;
  const isChat =
    isList &&
    fields.length === 2 &&
    typeof first[said] === "string" &&
    (typed.includes(fieldSlot(slot, said)) || rows.some((row) => isSentence(row[1]))) &&
    (typeof first[who] === "string" || refs.includes(fieldSlot(slot, who)));
  if (isChat) return { ...common, form: "lines", lines: rows as [string, string][] };
  const head = [...(isList ? [] : [""]), ...fields.map((field) => captionOf(game, field))];
  return { ...common, form: "table", head, rows };
}

function isSentence(text: string): boolean {
  return text.length > 32 || /[.!?]$/.test(text);
}
