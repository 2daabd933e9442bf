import type { WebSocket } from "ws";

/** Each calls `deliver` to hand the frame to the socket's listeners, or returns without it to drop the frame. */
export interface FrameFilter {
  message(frame: Buffer, deliver: () => void): void;
  pingOrPong(deliver: () => void): void;
}

/**
 * Colyseus decodes every frame, though some hang its decoder, and it lets a throw in a message handler end the process.
 * One listener can neither stop another nor catch its throw, so this wraps the socket's `emit`.
 */
export function filterFrames(socket: WebSocket, filter: FrameFilter): void {
  const emit = socket.emit.bind(socket);
  socket.emit = (event: string, ...args: unknown[]) => {
    const deliver = () => emit(event, ...args);
    if (event === "message") filter.message(args[0] as Buffer, deliver);
    else if (event === "ping" || event === "pong") filter.pingOrPong(deliver);
    else return deliver();
    return true;
  };
}
