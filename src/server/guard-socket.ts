import { CloseCode, Protocol } from "@colyseus/core";
import { decode } from "@colyseus/schema";
import type { WebSocket } from "ws";
import { truncateCloseReasons } from "./colyseus/close-reason.js";
import { filterFrames } from "./colyseus/frame-filter.js";
import { beforeEachSend } from "./colyseus/socket-send.js";
import { decodeStrictly } from "./colyseus/strict-decoding.js";
import { type Limits, pastLimit } from "./limits.js";
import { log, withinLogBudget } from "./log.js";
import { refusal, totals } from "./metrics.js";

const CODE_BITS = 0x1f;
/** Unreliable input is left out: WebSocket clients never need it, and three bytes of it hang the decoder. */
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

/** Checks what a socket receives and sends. Each reconnection is a new socket, and so is checked as well. */
export function guardSocket(socket: WebSocket, { maxMessageRate, maxSendBufferBytes }: Limits): void {
  const takeToken = tokenBucket(maxMessageRate, 2 * maxMessageRate);
  let ended = false;

  const end = (reason: string, message: string) => {
    ended = true;
    socket.close(CloseCode.WITH_ERROR, refusal(reason, message));
    setTimeout(() => socket.terminate(), CLOSE_WAIT_MS).unref();
  };
  const admitFrame = () => {
    if (!ended && !takeToken()) end("maxMessageRate", pastLimit("maxMessageRate", maxMessageRate));
    return !ended;
  };
  const dispatch = (frame: Buffer, deliver: () => void) => {
    const code = frame[0] & CODE_BITS;
    try {
      // Delivering input only decodes it. Other frames run the room's handlers, which may use the console.
      if (code === Protocol.ROOM_INPUT_RELIABLE) return decodeStrictly(deliver);
      decodeStrictly(() => readMessageType(frame, code));
    } catch {
      return end("malformed", "A frame could not be read.");
    }
    try {
      deliver();
    } catch (error) {
      if (withinLogBudget()) log.warn({ err: error }, "A throw while handling a message.");
      end("unhandled", "A message could not be handled.");
    }
  };

  truncateCloseReasons(socket);
  beforeEachSend(socket, (bytes) => {
    if (!ended && socket.bufferedAmount > maxSendBufferBytes)
      end("maxSendBufferBytes", pastLimit("maxSendBufferBytes", maxSendBufferBytes));
    totals.bytesSent += bytes;
  });
  filterFrames(socket, {
    pingOrPong(deliver) {
      if (admitFrame()) deliver();
    },
    message(frame, deliver) {
      if (!admitFrame()) return;
      const code = frame[0] & CODE_BITS;
      totals.bytesReceived += frame.length;
      if (!CLIENT_CODES.has(code)) return end("malformed", `Protocol code ${code} is not accepted.`);
      dispatch(frame, deliver);
    },
    delayed(frame, deliver) {
      if (!ended) dispatch(frame, deliver);
    },
  });
}

/** Returns a function that takes one token, and says whether there was one to take. */
function tokenBucket(perSecond: number, capacity: number): () => boolean {
  let tokens = capacity;
  let filledAt = performance.now();
  return () => {
    const now = performance.now();
    tokens = Math.min(capacity, tokens + ((now - filledAt) / 1000) * perSecond) - 1;
    filledAt = now;
    return tokens >= 0;
  };
}

function readMessageType(frame: Buffer, code: number): void {
  const at = { offset: 1 };
  if (code === Protocol.ROOM_REQUEST) decode.number(frame, at);
  if (decode.stringCheck(frame, at)) decode.string(frame, at);
}
