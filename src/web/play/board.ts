import type { EntityState, Game } from "../../client/index.js";
import type { GameState } from "../../protocol/index.js";
import { byId, html, rebuild, setText } from "../dom.js";
import { teamColor } from "./colors.js";

const MOST_ROWS = 50;

type Params = EntityState["params"];
type Row = Pick<EntityState, "id" | "ref" | "name" | "kind" | "team" | "params"> & { states?: string[] };

/** Each value as it is shown, so that a change too small to see rebuilds nothing. */
function shown(params: Params): [name: string, text: string][] {
  return Object.entries(params)
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, value]) => [
      name,
      typeof value === "boolean" ? (value ? "yes" : "no") : String(Math.round(value * 100) / 100),
    ]);
}

function values(pairs: [string, string][]): HTMLElement[] {
  return pairs.map(([name, text]) => html("span", { className: "value" }, `${name} `, html("b", {}, text)));
}

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/** The match, the players and the own player's secrets. With no world, the NPCs in place of a stage. */
export class Board {
  /** Told of a click on a row. */
  onSelect: ((id: string) => void) | undefined;

  constructor(private readonly game: Game) {
    const { about, world } = game.info;
    Object.assign(byId("about"), { hidden: !about, open: world === "none" });
    byId("about-text").textContent = about ?? "";
  }

  update(): void {
    const { game } = this;
    const hasWorld = game.info.world !== "none";
    const own = (game.room.state as GameState).own?.get(game.me.id)?.params;
    const { params } = game.predicted;
    const only = (all: Params, isSecret: boolean) =>
      Object.fromEntries(Object.entries(all).filter(([name]) => (own?.has(name) ?? false) === isSecret));

    const secrets = shown(only(params, true));
    byId("secrets").hidden = secrets.length === 0;
    rebuild(byId("secrets"), secrets, () => [html("h2", {}, "Only you see"), ...values(secrets)]);

    const players = [...game.players.values()].map((player) => ({
      ...player,
      params: player.id === game.me.id ? only(params, false) : player.params,
      states: hasWorld ? undefined : game.entities.get(player.id)?.states,
    }));
    const hasNews = game.match || players.some(({ id, name, params }) => name !== id || shown(params).length > 0);
    this.showRows("roster", "Players", hasNews || !hasWorld || game.info.teams?.length ? players : []);
    const npcs = hasWorld ? [] : [...game.entities.values()].filter(({ id }) => !game.players.has(id));
    this.showRows("npcs", "Also here", npcs);
    this.showMatch();
  }

  private showMatch(): void {
    const { match, tick, tickRate } = this.game;
    byId("match").hidden = !match;
    if (!match) return;
    const times = match.since.map((since) => clock(Math.max(0, tick - since) / tickRate));
    rebuild(byId("match-states"), [match.states, times], () =>
      match.states.map((name, index) => html("span", {}, name, " ", html("time", {}, times[index]))),
    );
    const params = shown(match.params);
    rebuild(byId("match-params"), params, () => values(params));
  }

  /** The rows stay while their values change, so that a click is not lost. */
  private showRows(id: string, title: string, all: Row[]): void {
    const { game } = this;
    const list = byId(id);
    const isMe = (row: Row) => row.id === game.me.id;
    const rows = all
      .filter((row, index) => index < MOST_ROWS || isMe(row))
      .sort((a, b) => a.team.localeCompare(b.team) || a.ref - b.ref);
    const hasClasses = game.kinds.filter(({ role }) => role === "player").length > 1;
    const build = (row: Row) => {
      const team = html("span", {}, row.team);
      team.style.color = teamColor(row.team);
      // Params name a player by its ref, as in whose turn it is.
      const detail = html("span", {}, `#${row.ref}${hasClasses ? ` ${row.kind}` : ""}`);
      const heading = html("div", { className: "row" }, html("strong", {}, row.name), detail, team, html("em"));
      const properties = { ariaCurrent: isMe(row) ? "true" : null, onclick: () => this.onSelect?.(row.id) };
      return html("li", properties, heading, html("div", { className: "values" }));
    };
    list.hidden = rows.length === 0;
    rebuild(list, [all.length, rows.map(({ ref, team }) => [ref, team])], () => [
      html("h2", {}, rows.length < all.length ? `${title}: ${rows.length} of ${all.length}` : title),
      html("ul", {}, ...rows.map(build)),
    ]);
    list.querySelectorAll("li").forEach((item, index) => {
      const params = shown(rows[index].params);
      setText(item.querySelector("em")!, rows[index].states?.join(" + ") ?? "");
      rebuild(item.querySelector(".values")!, params, () => values(params));
    });
  }
}
