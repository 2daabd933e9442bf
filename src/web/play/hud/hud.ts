import type { Game, Scene, Sprite } from "../../../client/index.js";
import { byId, html, rebuild, setHidden, setText } from "../../dom.js";
import { onArrival } from "../join/travel.js";
import type { MatchClock } from "./match-clock.js";
import { showMeter } from "./meter.js";
import { toast } from "./toast.js";
import { describeStates, labelOf, matchOf, nameOf } from "./words.js";

const HURT_MS = 450;
/** For how long a map, or a new state of the match, is announced. */
const ANNOUNCE_SECONDS = 3;

/** What happens to the own player and to the room: health, hits, death, a pause and a shutdown. */
export class Hud {
  private hp = -Infinity;
  private interrupted: Game["interrupted"];
  private shutdownAt: number | undefined;
  private arrivedAt: number;

  /** An admin also sees the own player's states by their names, and whether it is predicted. */
  constructor(
    private readonly game: Game,
    private readonly isAdmin: boolean,
    private readonly matchClock: MatchClock,
  ) {
    // The only map of a game has a name that nobody chose, unless it has a label.
    this.arrivedAt = labelOf(game.info, game.mapName) ? performance.now() : -Infinity;
    onArrival(game, () => {
      this.hp = -Infinity;
      this.arrivedAt = performance.now();
    });
    const listen = () =>
      game.room.onMessage("shutdown", ({ seconds }) => (this.shutdownAt = performance.now() + seconds * 1000));
    listen();
    game.onStatus((status) => {
      this.shutdownAt = undefined;
      if (status === "playing") listen();
    });
  }

  update({ entities }: Scene): void {
    const { game, isAdmin } = this;
    const me = entities.find(({ id }) => id === game.room.sessionId);
    const isDead = me !== undefined && me.maxHp > 0 && me.hp <= 0;
    byId("hurt").classList.toggle("dead", isDead);
    if (me) this.showOwn(me);
    const headline = game.status === "playing" ? this.headline(isDead) : "";
    setText(byId("banner"), headline);
    // Hide the match's states while the banner has the same text.
    setHidden(byId("match-states"), headline !== "" && headline === byId("match-states").textContent.trim());
    if (isAdmin) setText(byId("prediction"), game.unpredictable ? `Not predicted. ${game.unpredictable}` : "Predicted");
    showMeter(game);

    if (game.interrupted && game.interrupted !== this.interrupted) {
      const buttons = game.interrupted.map((button) => nameOf(game.info, button));
      toast(`${buttons.join(" + ")} was cancelled, because the connection stalled.`);
    }
    this.interrupted = game.interrupted;
  }

  private showOwn(me: Sprite): void {
    this.showHealth(me);
    setText(byId("own-name"), me.name);
    const names = me.states.map(({ name }) => name);
    const states = this.isAdmin ? names : describeStates(this.game, { ...me, states: names }, true);
    rebuild(byId("states"), states, () => states.map((text) => html("span", {}, text)));
  }

  private showHealth({ hp, maxHp }: Sprite): void {
    setHidden(byId("hp"), maxHp === 0);
    if (maxHp === 0) return setText(byId("hp-text"), "");
    const [meter, share] = [byId<HTMLMeterElement>("hp"), Math.max(0, Math.min(1, hp / maxHp))];
    if (Math.abs(meter.value - share) > 0.001) meter.value = share;
    setText(byId("hp-text"), `♥ ${Math.max(0, Math.ceil(hp))}`);
    // The harder the hit, the redder the edges.
    if (hp < this.hp) byId("hurt").animate({ opacity: [Math.min(1, 0.3 + (3 * (this.hp - hp)) / maxHp), 0] }, HURT_MS);
    this.hp = hp;
  }

  /** The banner's text: the most important notice, if there is any. */
  private headline(isDead: boolean): string {
    const { game, shutdownAt } = this;
    if (shutdownAt !== undefined)
      return `The server shuts down in ${Math.max(0, Math.ceil((shutdownAt - performance.now()) / 1000))} s`;
    if (game.paused) return "Paused";
    return this.announcement() || (isDead ? "You died" : this.mapTitle());
  }

  private mapTitle(): string {
    const { info, mapName } = this.game;
    if (performance.now() - this.arrivedAt > ANNOUNCE_SECONDS * 1000) return "";
    return labelOf(info, mapName) ?? nameOf(info, mapName);
  }

  /** With no world, the match is in the middle of the page anyway. */
  private announcement(): string {
    const { match, info } = this.game;
    if (!match || info.world === "none") return "";
    const states = match.states.filter((state) => this.matchClock.isNew(state, ANNOUNCE_SECONDS));
    return describeStates(this.game, { ...matchOf(this.game), states }).join(" · ");
  }
}
