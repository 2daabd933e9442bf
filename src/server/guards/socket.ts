import { CloseCode, Protocol } from "@colyseus/core";
import { decode } from "@colyseus/schema";
import type { WebSocket } from "ws";
import { truncateCloseReasons } from "../colyseus/workarounds/rooms/close-reason.js";
import { filterFrames, type FrameFilter } from "../colyseus/private/frame-filter.js";
import { CODE_BITS } from "../colyseus/formats/own-inputs.js";
import { beforeEachSend } from "../colyseus/workarounds/rooms/socket-send.js";
import { decodeStrictly } from "../colyseus/formats/strict-decoding.js";
import { type Limits, pastLimit } from "../limits.js";
import { log, withinLogBudget } from "../log.js";
import { refusal, totals } from "../metrics.js";
import { TokenBucket } from "./token-bucket.js";

/** Unreliable input is left out: WebSocket clients never need it, and a frame of three bytes can hang its decoder. */
const CLIENT_CODES = new Set<number>([
  Protocol.JOIN_ROOM,
  Protocol.LEAVE_ROOM,
  Protocol.PING,
  Protocol.ROOM_DATA,
  Protocol.ROOM_DATA_BYTES,
  Protocol.ROOM_REQUEST,
  Protocol.ROOM_INPUT_RELIABLE,
]);
const CLOSE_WAIT_MS = 1000;
const guards = new WeakMap<object, SocketGuard>();

/** Checks what a socket receives and sends. Each reconnection is a new socket, and so is checked as well. */
export function guardSocket(socket: WebSocket, limits: Limits): void {
  const guard = new SocketGuard(socket, limits);
  guards.set(socket, guard);
  truncateCloseReasons(socket);
  beforeEachSend(socket, (bytes) => guard.beforeSend(bytes));
  filterFrames(socket, guard);
}

/** Has the socket of a client that reconnected go on with the message limit of its earlier one. */
export function inheritLimits(earlier: object, socket: object): void {
  const [from, to] = [guards.get(earlier), guards.get(socket)];
  if (from && to) to.messages = from.messages;
}

class SocketGuard implements FrameFilter {
  private hasEnded = false;

  constructor(
    private readonly socket: WebSocket,
    private readonly limits: Limits,
    public messages = new TokenBucket(limits.maxMessageRate, 2 * limits.maxMessageRate),
  ) {}

  beforeSend(bytes: number): void {
    const { maxSendBufferBytes } = this.limits;
    if (this.socket.bufferedAmount > maxSendBufferBytes)
      this.end("maxSendBufferBytes", pastLimit("maxSendBufferBytes", maxSendBufferBytes));
    totals.bytesSent += bytes;
  }

  admits(): boolean {
    const { maxMessageRate } = this.limits;
    if (!this.messages.take()) this.end("maxMessageRate", pastLimit("maxMessageRate", maxMessageRate));
    return !this.hasEnded;
  }

  accepts(frame: Buffer): boolean {
    const code = frame[0] & CODE_BITS;
    totals.bytesReceived += frame.length;
    if (!CLIENT_CODES.has(code)) this.end("malformed", `Protocol code ${code} is not accepted.`);
    return !this.hasEnded;
  }

  dispatch(frame: Buffer, deliver: () => void): void {
    if (this.hasEnded) return;
    const code = frame[0] & CODE_BITS;
    try {
      // Delivering input only decodes it. Other frames run the room's handlers, which may use the console.
      if (code === Protocol.ROOM_INPUT_RELIABLE) return decodeStrictly(deliver);
      decodeStrictly(() => readMessageType(frame, code));
    } catch {
      return this.onMalformed();
    }
    try {
      deliver();
    } catch (error) {
      if (withinLogBudget()) log.warn({ err: error }, "A throw while handling a message.");
      this.end("unhandled", "A message could not be handled.");
    }
  }

  onMalformed(): void {
    this.end("malformed", "A frame could not be read.");
  }

  private end(reason: string, message: string): void {
    if (this.hasEnded) return;
    this.hasEnded = true;
    this.socket.close(CloseCode.WITH_ERROR, refusal(reason, message));
    setTimeout(() => this.socket.terminate(), CLOSE_WAIT_MS).unref();
  }
}

function readMessageType(frame: Buffer, code: number): void {
  const at = { offset: 1 };
  if (code === Protocol.ROOM_REQUEST) decode.number(frame, at);
  if (decode.stringCheck(frame, at)) decode.string(frame, at);
}
