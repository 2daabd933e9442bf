import type { Room } from "@colyseus/sdk";
import { Controls } from "./schemas.js";
import { IDLE, TICK_RATE } from "./smith.js";

/** Each second it picks a direction to walk in, or winds up a blow. */
export default function bot(room: Room, { random }: { random: () => number }) {
  const input = room.input({ type: Controls });
  const direction = () => Math.floor(random() * 3) - 1;
  let frames = 0;
  return () => {
    if (frames++ % TICK_RATE === 0) {
      Object.assign(input.data, IDLE, { moveX: direction(), moveY: direction(), hammer: random() < 0.3 });
    }
    input.send();
  };
}
