import type { Room } from "@colyseus/core";
import { TAKEN_OVER, TravelCode } from "../../protocol/internal.js";
import { log } from "../../server/internal.js";
import { NOT_RUNNING } from "../room/commands.js";
import type { Session } from "../room/session.js";
import { Custody, type CustodyRoom } from "./custody.js";
import type { Site } from "./directory.js";
import { Entrance, type GameServices } from "./entrance.js";
import { Exit, type ExitOptions } from "./exit.js";

/** A room's ways in and out. */
export interface Doors {
  entrance: Entrance;
  exit: Exit;
  custody: Custody;
}

export function doorsOf(room: Room, site: Site, session: Session, services: GameServices, options: ExitOptions): Doors {
  const assertRunning = () => {
    if (!session.running) throw new Error(NOT_RUNNING);
  };
  const custodyRoom: CustodyRoom = {
    id: room.roomId,
    instance: site.instance,
    world: session.world,
    flush: options.flush,
    command(command) {
      assertRunning();
      session.command(command);
    },
    evict(player) {
      assertRunning();
      session.leave(player);
      room.clients.getById(player)?.leave(TravelCode.TakenOver, TAKEN_OVER);
    },
    onRescued(key, damaged) {
      const message = "A character's record is damaged, so what it had in play is stored as %s. %s";
      log.error({ room: room.roomId, character: damaged.key }, message, key, damaged.damage);
    },
  };
  const custody = new Custody(custodyRoom, services.characters);
  const entrance = new Entrance(room, site, session, custody, services);
  return { custody, entrance, exit: new Exit(room, session, custody, services, entrance, options) };
}
