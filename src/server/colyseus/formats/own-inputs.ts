import { type Client, Protocol, ProtocolModifier } from "@colyseus/core";
import { decode } from "@colyseus/schema";

export interface InputReader {
  /** Takes one frame, whose changed fields start at `offset`. Returns false if they cannot be read. */
  read(message: Buffer, offset: number): boolean;
}

export const CODE_BITS = 0x1f;
const READER = Symbol("input reader");

/**
 * For each input, Colyseus runs its general decoder, clones the result and fills three arrays, which was a tenth of a
 * crowded room's time. After this call, the client's reliable inputs go to `reader` instead, and `room.inputs` stays empty.
 */
export function divertInputs(client: Client, reader: InputReader): void {
  Object.assign(client.ref, { [READER]: reader });
}

/** Undefined unless the message is an input and the socket has a reader. Otherwise, whether it could be read. */
export function readInput(socket: object, message: Buffer): boolean | undefined {
  const reader = (socket as { [READER]?: InputReader })[READER];
  if (!reader || (message[0] & CODE_BITS) !== Protocol.ROOM_INPUT_RELIABLE) return undefined;
  const at = { offset: 1 };
  // The time at which the client drew, for Colyseus's own rewind.
  if (message[0] & ProtocolModifier.TIMED) decode.number(message, at);
  return reader.read(message, at.offset);
}
