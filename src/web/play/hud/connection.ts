import type { Game } from "../../../client/index.js";
import { ROOM_IS_MOVING, TAKEN_OVER } from "../../../protocol/internal.js";
import { byId, html, setText } from "../../dom.js";
import { withoutLimitName } from "../join/refusals.js";
import { planFor, restart, type RecoveryAction } from "../join/restart.js";

const PING_MS = 1000;
const RESTARTING = "The server is restarting. Your place is kept.";
const TAKEN = "This character is now being played in another tab, or on another device. It has lost nothing.";
const LOST = "Connection lost. Reconnecting…";

let isRestarting = false;

/** Says why the game cannot be played now, with a button for each action. With no text, the notice is hidden. */
export function showStatus(text = "", actions: RecoveryAction[] = []): void {
  // Once the player has chosen to restart, a new reason does not bring the buttons back.
  if (isRestarting && text) return;
  isRestarting = false;
  const button = ({ label, plan, isLastResort }: RecoveryAction) => {
    const onclick = () => {
      showStatus("Waiting for the server. You will be back in as soon as it answers.");
      isRestarting = true;
      void restart(plan, () => isRestarting);
    };
    return html("button", { className: isLastResort ? "" : "primary", onclick }, label);
  };
  byId("status").replaceChildren(html("p", {}, text), ...actions.map(button));
  byId("status").hidden = text === "";
  if (text) for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

export function showConnection(game: Game): void {
  const showPing = (ms?: number) => setText(byId("ping"), ms === undefined ? "" : `Ping ${Math.round(ms)} ms`);
  const ping = () => game.status === "playing" && game.room.ping(showPing);
  setInterval(ping, PING_MS);
  ping();
  showStatus();
  game.onStatus((status, reason) => {
    showPing();
    const plan = planFor(game);
    const others = game.guestKey ? [{ label: "Another character", plan: { game: plan.game }, isLastResort: true }] : [];
    if (status === "playing" || status === "travelling") showStatus();
    else if (status === "reconnecting")
      showStatus(reason === ROOM_IS_MOVING ? RESTARTING : LOST, [{ label: "Start again", plan, isLastResort: true }]);
    else if (reason === TAKEN_OVER) showStatus(TAKEN, [{ label: "Play it here", plan }, ...others]);
    else showStatus(withoutLimitName(reason!), [{ label: game.isSpectator ? "Play" : "Play again", plan }, ...others]);
  });
}
