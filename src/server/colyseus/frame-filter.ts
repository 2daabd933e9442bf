import { type Client, Room } from "@colyseus/core";
import type { WebSocket } from "ws";

/** Each calls `deliver` to hand the frame to the socket's listeners, or returns without it to drop the frame. */
export interface FrameFilter {
  message(frame: Buffer, deliver: () => void): void;
  /** A frame that `message` let through, when simulated latency hands it to the room later. */
  delayed(frame: Buffer, deliver: () => void): void;
  pingOrPong(deliver: () => void): void;
}

const filters = new WeakMap<object, FrameFilter>();
let emitting = false;

// Simulated latency calls whatever `_onMessage` it first found from a timer, outside `emit`. So this is put there on
// import, ahead of it. It does nothing to a socket that has no filter.
const onMessage = Room.prototype["_onMessage"];
Room.prototype["_onMessage"] = function (this: Room, client: Client, frame: Buffer) {
  const filter = emitting ? undefined : filters.get(client.ref);
  if (filter) filter.delayed(frame, () => onMessage.call(this, client, frame));
  else onMessage.call(this, client, frame);
};

/**
 * Colyseus decodes every frame, though some hang its decoder, and it lets a throw in a message handler end the process.
 * One listener can neither stop another nor catch its throw, so this wraps the socket's `emit`.
 */
export function filterFrames(socket: WebSocket, filter: FrameFilter): void {
  filters.set(socket, filter);
  const emit = socket.emit.bind(socket);
  socket.emit = (event: string, ...args: unknown[]) => {
    const deliver = () => emit(event, ...args);
    if (event === "message") {
      emitting = true;
      try {
        filter.message(args[0] as Buffer, deliver);
      } finally {
        emitting = false;
      }
    } else if (event === "ping" || event === "pong") filter.pingOrPong(deliver);
    else return deliver();
    return true;
  };
}
