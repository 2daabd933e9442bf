import type { WebSocket } from "ws";

/** Within the 123 bytes that a close frame has for its reason. */
const REASON_BUFFER = new Uint8Array(120);

/** Colyseus puts an unknown message type into the reason for closing, and `ws` throws if that is too long. */
export function truncateCloseReasons(socket: WebSocket): void {
  const close = socket.close.bind(socket);
  socket.close = (code, reason) => {
    const text = String(reason ?? "");
    const charactersThatFit = new TextEncoder().encodeInto(text, REASON_BUFFER).read;
    close(code, text.slice(0, charactersThatFit));
  };
}
