/* Turns the names in a game's files into what a player reads: its label, or else the name written as words. */
import type { EntityState, Game } from "../../../client/index.js";
import { PLACEHOLDER, PLACEHOLDER_STYLES } from "../../../protocol/internal.js";

type Params = EntityState["params"];
type Labelled = { labels?: Record<string, string> };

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

function format(game: Game, value: Params[string], style?: string): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "number") return JSON.stringify(value);
  if (style === "clock") return clock(value);
  if (style === "digits") return [...String(value)].join(" ");
  if (style !== "name") return String(Math.round(value * 100) / 100);
  const found = [...game.players.values(), ...game.entities.values()].find(({ ref }) => ref === value);
  return found ? titleOf(game, found) : "Someone";
}

/** Fills a label's placeholders. One with an unknown param or style is left as written, so that the mistake shows. */
export function fill(game: Game, label: string, params: Params): string {
  return label.replace(PLACEHOLDER, (written, name: string, style?: string) =>
    Object.hasOwn(params, name) && (style === undefined || PLACEHOLDER_STYLES.includes(style))
      ? format(game, params[name], style)
      : written,
  );
}

/** The text of each state. With `onlyLabelled`, states that have no label are left out. */
export function describeStates(
  game: Game,
  { states, params }: Pick<EntityState, "states" | "params">,
  onlyLabelled = false,
): string[] {
  return states
    .map((name) => fill(game, labelOf(game.info, name) ?? (onlyLabelled ? "" : asWords(name)), params))
    .filter(Boolean);
}

/** A label with a placeholder is a whole sentence, which is left out while its param is 0 or false. */
export function describeParams(game: Game, params: Params): [caption: string, value: string][] {
  return Object.keys(params)
    .sort()
    .flatMap((name): [string, string][] => {
      const label = labelOf(game.info, name) ?? asWords(name);
      if (label.search(PLACEHOLDER) >= 0) return params[name] ? [["", fill(game, label, params)]] : [];
      return label ? [[label, format(game, params[name])]] : [];
    });
}
