/* Turns the names in a game's files into what a player reads: its label, or else the name written as words. */
import type { EntityState, Game } from "../../../client/index.js";
import type { Value } from "../../../fsm/index.js";
import { isOwnRegion } from "../../../fsm/internal.js";
import { ELEMENTS, fieldSlot, KEYS, PLACEHOLDER, PLACEHOLDER_STYLES, rowsOf } from "../../../protocol/internal.js";

type Params = EntityState["params"];
/** Synced params, and the kind that has them. */
export type Owner = { kind: string; params: Params };
type Labelled = { labels?: Record<string, string> };

/** A public table's column of one of these names says what its rows are called. */
const TITLE_COLUMNS = ["label", "title", "name", "text"];
const IDENTIFIER = /^\p{Ll}[\p{L}_]*$/u;

export function labelOf({ labels = {} }: Labelled, name: string): string | undefined {
  return Object.hasOwn(labels, name) ? labels[name] : undefined;
}

/** `redWins` and `red_wins` become "Red wins". */
function asWords(name: string): string {
  return name
    .replace(/(?<=[\p{Ll}\p{N}])\p{Lu}|(?<=\p{Lu})\p{Lu}(?=\p{Ll})/gu, (letter) => ` ${letter}`)
    .replace(/(?<= )\p{Lu}(?!\p{Lu})/gu, (letter) => letter.toLowerCase())
    .replace(/[_-]+/g, " ")
    .replace(/^\p{Ll}/u, (letter) => letter.toUpperCase());
}

/** The label of something that is always shown, such as a button, so an empty label is ignored. */
export function nameOf(game: Labelled, name: string): string {
  return labelOf(game, name) || asWords(name);
}

/** A player's name, or what an NPC is called. */
export function titleOf(game: Game, { id, name }: Pick<EntityState, "id" | "name">): string {
  if (game.players.has(id)) return name;
  const { kind, ref } = game.entities.get(id)!;
  return `${nameOf(game.info, kind)} ${ref}`;
}

export function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export function matchOf({ info, match }: Game): Owner {
  return { kind: info.kinds.find(({ role }) => role === "match")?.name ?? "", params: match?.params ?? {} };
}

/** The names of those who have gone, since a chat or a list of winners outlasts them. */
const lastNames = new Map<number, string>();
const MAX_REMEMBERED = 1000;

/** In another room the same refs are other entities. */
export function forgetNames(): void {
  lastNames.clear();
}

export function nameOfRef(game: Game, ref: number): string {
  if (ref === 0) return "Nobody";
  for (const all of [game.players, game.entities]) {
    for (const entity of all.values()) {
      if (entity.ref !== ref) continue;
      lastNames.set(ref, titleOf(game, entity));
      if (lastNames.size > MAX_REMEMBERED) lastNames.delete(lastNames.keys().next().value!);
      return titleOf(game, entity);
    }
  }
  return lastNames.get(ref) ?? "Someone";
}

/** What a text value of the game is called: its label, its title in a public table, or else itself as words. */
export function wordFor({ info }: Game, text: string, isVerbatim = false): string {
  const label = labelOf(info, text);
  if (label && label.search(PLACEHOLDER) < 0) return label;
  for (const table of Object.values(info.tables ?? {})) {
    const column = table.columns.find(
      ({ name, type }) => type === "text" && TITLE_COLUMNS.includes(name.toLowerCase()),
    );
    const rows = rowsOf(table);
    if (column && Object.hasOwn(rows, text) && rows[text][column.name]) return rows[text][column.name] as string;
  }
  return !isVerbatim && IDENTIFIER.test(text) ? asWords(text) : text;
}

export function hintsOf({ info }: Game, kind: string): { refs?: string[]; typed?: string[] } {
  return info.kinds.find(({ name }) => name === kind) ?? {};
}

/** Any value of a kind's slot, on one line. */
export function format(game: Game, kind: string, slot: string, value: Value, style?: string): string {
  const { refs, typed } = hintsOf(game, kind);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return typed?.includes(slot) ? value : wordFor(game, value);
  if (Array.isArray(value))
    return value
      .map((element) => format(game, kind, slot + ELEMENTS, element, style))
      .join(style === "digits" ? " " : ", ");
  if (typeof value === "object" && slot.endsWith(ELEMENTS))
    return Object.entries(value)
      .map(([field, cell]) => format(game, kind, fieldSlot(slot, field), cell))
      .join(" ");
  if (typeof value === "object")
    return Object.entries(value)
      .map(([key, cell]) => `${formatKey(game, kind, slot, key)} ${format(game, kind, slot + ELEMENTS, cell)}`)
      .join(", ");
  if (style === "clock") return clock(value);
  if (style === "digits") return [...String(value)].join(" ");
  if (style === "name" || refs?.includes(slot)) return nameOfRef(game, value);
  return String(Math.round(value * 100) / 100);
}

export function formatKey(game: Game, kind: string, map: string, key: string): string {
  const { refs, typed } = hintsOf(game, kind);
  if (refs?.includes(map + KEYS)) return nameOfRef(game, Number(key));
  // An offer for `exchange` has keys such as `bag.sword`.
  const [, param, item] = /^([^.]+)\.(.+)$/s.exec(key) ?? [];
  const isPath = param !== undefined && typeof game.me?.params[param] === "object";
  return wordFor(game, isPath ? item : key, typed?.includes(map + KEYS));
}

/**
 * Fills a label's placeholders from the first owner that has the param. One with an unknown param or style is left as
 * written, so that the mistake shows.
 */
export function fill(game: Game, label: string, ...owners: Owner[]): string {
  return label.replace(PLACEHOLDER, (written, name: string, style?: string) => {
    const owner = owners.find(({ params }) => Object.hasOwn(params, name));
    if (!owner || (style !== undefined && !PLACEHOLDER_STYLES.includes(style))) return written;
    const value = owner.params[name];
    if (typeof value === "object" && Object.keys(value).length === 0) return "nothing";
    return isolated(format(game, owner.kind, name, value, style));
  });
}

/** Keeps text that may run from right to left from reordering the sentence around it. */
function isolated(text: string): string {
  return /[\u0590-\u08ff\u200f\u202a-\u202e\u2066-\u2069\ufb1d-\ufefc]/.test(text) ? `\u2068${text}\u2069` : text;
}

/** The text of each state. With `onlyLabelled`, states that have no label are left out. */
export function describeStates(game: Game, owner: Owner & { states: string[] }, onlyLabelled = false): string[] {
  return owner.states
    .map((name) =>
      fill(game, labelOf(game.info, name) ?? (onlyLabelled || isOwnRegion(name) ? "" : asWords(name)), owner),
    )
    .filter(Boolean);
}

/** What a param is called. Empty if it is hidden. */
export function captionOf(game: Game, name: string): string {
  return labelOf(game.info, name) ?? asWords(name);
}
