import type { Game } from "../../../client/index.js";
import { byId, setHidden } from "../../dom.js";
import { planFor, restart } from "../join/restart.js";

/** Offers a room with the edited map or settings, which a running room cannot take. */
export class NewRoomOffer {
  private isDeclined = false;

  constructor(private readonly game: Game) {
    // The class is asked for again, since the edit may have changed the classes.
    byId("new-room").onclick = () => void restart(game.guestKey ? planFor(game) : { game: game.room.name });
    byId("stay").onclick = () => (this.isDeclined = true);
  }

  update(): void {
    const { info, status } = this.game;
    this.isDeclined &&= info.isOutdated;
    setHidden(byId("outdated"), !info.isOutdated || this.isDeclined || status !== "playing");
  }
}
