import { type Client, Room } from "@colyseus/core";
import type { WebSocket } from "ws";
import { readInput } from "../formats/own-inputs.js";

export interface FrameFilter {
  /** Called first, for every message, ping and pong. False drops it. */
  admits(): boolean;
  /** Called next, for every message. False drops it. */
  accepts(frame: Buffer): boolean;
  /** Calls `deliver` to hand the frame on. With simulated latency it is called again, as the room gets the frame. */
  dispatch(frame: Buffer, deliver: () => void): void;
  onMalformed(): void;
}

const filters = new WeakMap<object, FrameFilter>();
let emitting = false;

// Simulated latency wraps `_onMessage` and calls the original from a timer, outside `emit`. This is installed on import,
// so that the timer calls the filter. It also diverts the inputs of a socket that has no guards.
const onMessage = Room.prototype["_onMessage"];
function filteredOnMessage(this: Room, client: Client, frame: Buffer) {
  const filter = filters.get(client.ref);
  const isRead = readInput(client.ref, frame);
  if (isRead === false) filter?.onMalformed();
  if (isRead !== undefined) return;
  if (filter && !emitting) filter.dispatch(frame, () => onMessage.call(this, client, frame));
  else onMessage.call(this, client, frame);
}
Room.prototype["_onMessage"] = filteredOnMessage;

/**
 * Colyseus decodes every frame, though some hang its decoder, and it lets a throw in a message handler end the process.
 * One listener can neither stop another nor catch its throw, so this wraps the socket's `emit`.
 */
export function filterFrames(socket: WebSocket, filter: FrameFilter): void {
  filters.set(socket, filter);
  const emit = socket.emit.bind(socket);
  socket.emit = (event: string, ...args: unknown[]) => {
    if (event === "ping" || event === "pong") return filter.admits() && emit(event, ...args);
    if (event !== "message") return emit(event, ...args);
    const frame = args[0] as Buffer;
    if (!filter.admits() || !filter.accepts(frame)) return true;
    // Inputs are nearly all the messages there are, so they bypass Colyseus unless latency is simulated.
    const isRead = Room.prototype["_onMessage"] === filteredOnMessage ? readInput(socket, frame) : undefined;
    if (isRead === false) filter.onMalformed();
    if (isRead === undefined) dispatch(filter, emit, args);
    return true;
  };
}

function dispatch(filter: FrameFilter, emit: WebSocket["emit"], args: unknown[]): void {
  emitting = true;
  try {
    filter.dispatch(args[0] as Buffer, () => emit("message", ...args));
  } finally {
    emitting = false;
  }
}
