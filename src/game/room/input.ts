import { decode, Metadata, OPERATION } from "@colyseus/schema";
import { Input } from "../../protocol/index.js";
import type { InputReader } from "../../server/internal.js";
import type { InputQueue } from "../../sync/index.js";
import type { Frame } from "../../world/index.js";

/** Enough for the 0.8 s that the pacer may hold, at any tick rate. When the queue is full, the oldest frame is dropped. */
const CAPACITY = 128;
/** How each field is read, by index. */
const FIELDS = Object.values<"int8" | "uint16" | "uint32" | "int32">(Metadata.getFields(Input)).map(
  (type) => decode[type],
);
const INDEX_BITS = 0x3f;
/** This byte and a 0 select the root object of the input schema. A message may start with them. */
const SWITCH = 255;

/** The frames that one connection has sent and the game has not yet used. */
export class FrameQueue implements InputReader, InputQueue<Frame> {
  size = 0;
  /** How many have been taken or dropped. Its client is told, to know which it must still predict. */
  used = 0;
  private readonly ring: Frame[] = [];
  private head = 0;
  /** A message has only the fields that changed. Most have none, and then this frame is queued again. */
  private latest: Frame = { moveX: 0, moveY: 0, buttons: 0, aim: 0, moment: 0 };
  /** By index. A field is undefined until it has been sent. */
  private readonly values: (number | undefined)[] = FIELDS.map(() => undefined);

  read(message: Buffer, offset: number): boolean {
    if (offset < message.length && !this.readChanges(message, offset)) return false;
    if (this.size === CAPACITY) this.next();
    this.ring[(this.head + this.size++) % CAPACITY] = this.latest;
    return true;
  }

  next(): Frame | undefined {
    if (this.size === 0) return undefined;
    const frame = this.ring[this.head];
    this.head = --this.size === 0 ? 0 : (this.head + 1) % CAPACITY;
    this.used++;
    return frame;
  }

  peek(): Frame[] {
    return Array.from({ length: this.size }, (_, i) => this.ring[(this.head + i) % CAPACITY]);
  }

  private readChanges(message: Buffer, offset: number): boolean {
    const { values } = this;
    const at = { offset };
    if (message[offset] === SWITCH && message[offset + 1] === 0) at.offset += 2;
    while (at.offset < message.length) {
      const byte = message[at.offset++];
      const index = byte & INDEX_BITS;
      if (index >= FIELDS.length) return false;
      values[index] = byte - index === OPERATION.DELETE ? undefined : FIELDS[index](message, at);
    }
    if (at.offset > message.length) return false;
    const [moveX = 0, moveY = 0, buttons = 0, aim = 0, moment = 0, pointerX, pointerY] = values;
    this.latest = {
      moveX: Math.sign(moveX),
      moveY: Math.sign(moveY),
      buttons,
      aim: aim % 360,
      moment,
      pointerX,
      pointerY,
    };
    return true;
  }
}
