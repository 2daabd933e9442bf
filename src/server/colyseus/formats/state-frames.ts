import { Protocol, ProtocolModifier } from "@colyseus/core";

/** Colyseus gives a serializer this in a room that has inputs. */
export interface Timing {
  sNow: number;
}

const HEADER_BYTES = 9;

/**
 * A message with the full state or a patch, as Colyseus's own serializer frames it in a room with inputs: the code, the
 * room's clock, and how many of the client's inputs have been used.
 */
export function stateFrame(
  isFull: boolean,
  { sNow }: Timing,
  inputsUsed: number,
  shared: Uint8Array,
  own: Uint8Array,
): Buffer {
  const frame = Buffer.allocUnsafe(HEADER_BYTES + shared.length + own.length);
  frame[0] = (isFull ? Protocol.ROOM_STATE : Protocol.ROOM_STATE_PATCH) | ProtocolModifier.TIMED;
  frame.writeUInt32LE(sNow >>> 0, 1);
  frame.writeUInt32LE(inputsUsed >>> 0, 5);
  frame.set(shared, HEADER_BYTES);
  frame.set(own, HEADER_BYTES + shared.length);
  return frame;
}
