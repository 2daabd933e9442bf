import type { WebSocket } from "ws";

/** Colyseus queues data without limit for a client that does not read, and has no hook for a send. */
export function beforeEachSend(socket: WebSocket, listener: (bytes: number) => void): void {
  const send = socket.send.bind(socket) as (...args: unknown[]) => void;
  socket.send = ((data: Uint8Array, ...rest: unknown[]) => {
    listener(data.length);
    send(data, ...rest);
  }) as WebSocket["send"];
}
