import type { Game, PlayerView } from "../../../client/index.js";
import type { GameState } from "../../../protocol/index.js";
import { PLACEHOLDER } from "../../../protocol/internal.js";
import { byId, html, rebuild, setHidden, setText } from "../../dom.js";
import { onArrival } from "../join/travel.js";
import { teamColor } from "../render/colors.js";
import type { MatchClock } from "./match-clock.js";
import { hintAtMore } from "./scroll-hint.js";
import { toast } from "./toast.js";
import { showValues } from "./values.js";
import { clock, describeStates, forgetNames, labelOf, matchOf, nameOf, titleOf } from "./words.js";

const MAX_ROWS = 50;
/** In a larger room, joins and leaves are too frequent to announce. */
const MAX_ANNOUNCED_PLAYERS = 16;

function filterParams(params: PlayerView["params"], isKept: (name: string) => boolean): PlayerView["params"] {
  return Object.fromEntries(Object.entries(params).filter(([name]) => isKept(name)));
}

/** Lists the match, the players and the own player's private params. With no world, it also lists the NPCs. */
export class Scoreboard {
  /** Called when a row is clicked. */
  onSelect: ((id: string) => void) | undefined;
  private names: Map<string, string> | undefined;

  constructor(
    private readonly game: Game,
    private readonly matchClock: MatchClock,
  ) {
    onArrival(game, () => {
      this.names = undefined;
      forgetNames();
    });
    // `data-roster` is unset until the first click, so that the style sheet can choose by the size of the screen.
    byId("players").onclick = () => {
      const isOpen = byId("roster").offsetParent === null;
      byId("hud").dataset.roster = isOpen ? "open" : "shut";
      byId("players").ariaExpanded = String(isOpen);
    };
    const unfold = byId("unfold");
    unfold.onclick = () => {
      const isUnfolded = byId("board").classList.toggle("unfolded");
      unfold.ariaExpanded = String(isUnfolded);
      setText(unfold, isUnfolded ? "Less" : "More");
      // The keys go back to the game.
      unfold.blur();
    };
  }

  update(): void {
    const { game } = this;
    const rows = game.isSpectator ? [...game.players.values()] : this.showSecrets();
    setText(byId("players"), `${rows.length} ${rows.length === 1 ? "player" : "players"}`);
    this.showRows("roster", "In this room", rows);
    const npcs =
      game.info.world === "none" ? [...game.entities.values()].filter(({ id }) => !game.players.has(id)) : [];
    this.showRows("npcs", "Also here", npcs);
    this.showMatch();
    this.announceJoins();
    hintAtMore(byId("board"));
  }

  /** Returns the players, with those params left out of the own one. */
  private showSecrets(): PlayerView[] {
    const { game } = this;
    const own = (game.room.state as GameState).own?.get(game.me.id);
    const { params } = game.predicted;
    const isOwn = (name: string) => Boolean(own?.params?.has(name) || own?.data?.has(name));
    const only = (isSecret: boolean) => filterParams(params, (name) => isOwn(name) === isSecret);
    showValues(game, byId("secret-params"), { kind: game.me.kind, params: only(true) });
    setHidden(byId("secrets"), !byId("secrets").querySelector(".value"));
    return [...game.players.values()].map((player) =>
      player.id === game.me.id ? { ...player, params: only(false) } : player,
    );
  }

  private showMatch(): void {
    const { game } = this;
    const { match } = game;
    setHidden(byId("match"), !match);
    if (!match) {
      setHidden(byId("match-lists"), true);
      byId("hud").classList.toggle("result", false);
      return;
    }
    const isResult = match.states.some((state) => game.info.showScores?.includes(state));
    // A list that was shut during play opens for the result.
    if (isResult && !byId("hud").classList.contains("result") && byId("hud").dataset.roster === "shut") {
      delete byId("hud").dataset.roster;
      byId("players").ariaExpanded = null;
    }
    byId("hud").classList.toggle("result", isResult);
    const states = match.states.flatMap((name) => {
      // The elapsed time is shown only for a state with no label.
      const time = labelOf(game.info, name) === undefined ? clock(this.matchClock.secondsIn(name)) : "";
      return describeStates(game, { ...matchOf(game), states: [name] }).map((text) => [text, time]);
    });
    rebuild(byId("match-states"), states, () =>
      states.map(([text, time]) => html("span", {}, text, " ", html("time", {}, time))),
    );
    // Lists and maps would cover the middle of the stage.
    const { kind, params } = matchOf(game);
    const only = (isLong: boolean) => filterParams(params, (name) => (typeof params[name] === "object") === isLong);
    showValues(game, byId("match-params"), { kind, params: only(false) });
    showValues(game, byId("match-lists"), { kind, params: only(true) });
    setHidden(byId("match-lists"), !byId("match-lists").querySelector(".value"));
  }

  private announceJoins(): void {
    const { players } = this.game;
    if (players.size > MAX_ANNOUNCED_PLAYERS) {
      this.names = undefined;
      return;
    }
    const names = new Map([...players.values()].map(({ id, name }) => [id, name]));
    for (const [id, name] of this.names ?? []) if (!names.has(id)) toast(`${name} left.`);
    for (const [id, name] of names) if (this.names?.has(id) === false) toast(`${name} joined.`);
    this.names = names;
  }

  /** The rows stay while their values change, so that a click is not lost. */
  private showRows(id: string, title: string, all: PlayerView[]): void {
    const { game } = this;
    const { info } = game;
    const { teams = [] } = info;
    const list = byId(id);
    const isMe = (row: PlayerView) => row.id === game.room.sessionId;
    const rows = all
      .filter((row, index) => index < MAX_ROWS || isMe(row))
      .sort((a, b) => a.team.localeCompare(b.team) || a.ref - b.ref);
    const build = (row: PlayerView) => {
      const hasClass = game.players.has(row.id) && info.kinds.filter(({ role }) => role === "player").length > 1;
      const kind = html("span", {}, hasClass ? nameOf(info, row.kind) : "");
      const team = html("span", {}, teams.length > 1 && teams.includes(row.team) ? nameOf(info, row.team) : "");
      team.style.color = teamColor(row.team);
      const heading = html("div", { className: "row" }, html("strong", {}, titleOf(game, row)), kind, team, html("em"));
      const properties = { ariaCurrent: isMe(row) ? "true" : null, onclick: () => this.onSelect?.(row.id) };
      return html("li", properties, heading, html("div", { className: "values" }));
    };
    setHidden(list, rows.length === 0);
    rebuild(list, [all.length, rows.map(({ id, ref, team, name }) => [id, ref, team, name])], () => [
      html("h2", {}, rows.length < all.length ? `${title}: ${rows.length} of ${all.length}` : title),
      html("ul", {}, ...rows.map(build)),
    ]);
    list.querySelectorAll("li").forEach((item, index) => {
      const entity = game.entities.get(rows[index].id);
      const states = entity ? describeStates(game, entity, info.world !== "none") : [];
      // A label that needs a param which this client is not sent is for its owner alone.
      setText(item.querySelector("em")!, states.filter((text) => text.search(PLACEHOLDER) < 0).join(" · "));
      showValues(game, item.querySelector(".values")!, rows[index]);
    });
  }
}
