import { CloseCode, Protocol } from "@colyseus/core";
import { decode } from "@colyseus/schema";
import type { WebSocket } from "ws";
import { type Limits, pastLimit } from "./limits.js";
import { log, withinLogBudget } from "./log.js";
import { refusal, totals } from "./metrics.js";

const CODE_BITS = 0x1f;
/** Unreliable input is left out: WebSocket clients never need it, and three bytes of it hang the decoder. */
const CLIENT_CODES = new Set<number>([
  ...[Protocol.JOIN_ROOM, Protocol.LEAVE_ROOM, Protocol.PING],
  ...[Protocol.ROOM_DATA, Protocol.ROOM_DATA_BYTES, Protocol.ROOM_REQUEST, Protocol.ROOM_INPUT_RELIABLE],
]);
/** A close frame holds 123 bytes of reason, and `ws` throws past that. */
const REASON = new Uint8Array(120);
const CLOSE_WAIT_MS = 1000;

/** Sits between a socket and its room. Each reconnection is a new socket, and so is guarded as well. */
export function guardSocket(socket: WebSocket, { maxMessageRate, maxSendBufferBytes }: Limits): void {
  const [emit, send, close] = [socket.emit, socket.send, socket.close].map((method) => method.bind(socket)) as ((
    ...rest: unknown[]
  ) => boolean)[];
  let [allowance, countedAt, ended] = [2 * maxMessageRate, performance.now(), false];

  const end = (reason: string, message: string) => {
    ended = true;
    socket.close(CloseCode.WITH_ERROR, refusal(reason, message));
    setTimeout(() => socket.terminate(), CLOSE_WAIT_MS).unref();
    return true;
  };

  socket.close = (code, reason) => {
    const text = String(reason ?? "");
    close(code, text.slice(0, new TextEncoder().encodeInto(text, REASON).read));
  };

  socket.send = ((data: Uint8Array, ...rest: unknown[]) => {
    if (!ended && socket.bufferedAmount > maxSendBufferBytes)
      end("maxSendBufferBytes", pastLimit("maxSendBufferBytes", maxSendBufferBytes));
    totals.bytesSent += data.length;
    send(data, ...rest);
  }) as WebSocket["send"];

  socket.emit = (event: string, ...rest: unknown[]) => {
    if (event !== "message" && event !== "ping" && event !== "pong") return emit(event, ...rest);
    if (ended) return true;
    const now = performance.now();
    allowance = Math.min(2 * maxMessageRate, allowance + ((now - countedAt) / 1000) * maxMessageRate) - 1;
    countedAt = now;
    if (allowance < 0) return end("maxMessageRate", pastLimit("maxMessageRate", maxMessageRate));
    if (event !== "message") return emit(event, ...rest);

    const frame = rest[0] as Buffer;
    const code = frame[0] & CODE_BITS;
    totals.bytesReceived += frame.length;
    if (!CLIENT_CODES.has(code)) return end("malformed", `Protocol code ${code} is not accepted.`);
    try {
      if (code === Protocol.ROOM_INPUT_RELIABLE) return strictly(() => emit(event, ...rest));
      strictly(() => readMessageType(frame, code));
    } catch {
      return end("malformed", "A frame could not be read.");
    }
    try {
      return emit(event, ...rest);
    } catch (error) {
      if (withinLogBudget()) log.warn({ err: error }, "A throw while handling a message.");
      return end("unhandled", "A message could not be handled.");
    }
  };
}

function readMessageType(frame: Buffer, code: number): void {
  const at = { offset: 1 };
  if (code === Protocol.ROOM_REQUEST) decode.number(frame, at);
  if (decode.stringCheck(frame, at)) decode.string(frame, at);
}

/** The schema decoder reports garbage only on the console, and carries on. This makes it an error. */
function strictly(read: () => unknown): boolean {
  const { warn, error } = console;
  let complaints = 0;
  console.warn = console.error = () => complaints++;
  try {
    read();
  } finally {
    console.warn = warn;
    console.error = error;
  }
  if (complaints > 0) throw new Error("malformed input");
  return true;
}
