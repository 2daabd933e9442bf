import type { Room } from "@colyseus/sdk";
import { WATCH_MESSAGE, type Watched } from "../../protocol/internal.js";

/** Half as often as the server allows, so that messages which the network bunches up are still taken. */
const SEND_MS = 100;

/** Where a spectator looks. However often it changes, the server is sent the latest, and again on each connection. */
export class Viewpoint {
  watched: Watched | undefined;
  private room: Room | undefined;
  private sent: Watched | undefined;
  private isResting = false;

  use(room: Room): void {
    this.room = room;
    this.sent = undefined;
    this.flush();
  }

  set(watched: Watched): void {
    this.watched = watched;
    this.flush();
  }

  private flush(): void {
    if (this.isResting || this.watched === this.sent || !this.room?.connection.isOpen) return;
    this.room.send(WATCH_MESSAGE, (this.sent = this.watched));
    this.isResting = true;
    setTimeout(() => {
      this.isResting = false;
      this.flush();
    }, SEND_MS);
  }
}
