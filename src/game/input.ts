import { schema, t } from "@colyseus/schema";
import type { Frame } from "../world/index.js";

/**
 * On the wire, the protocol's `Input`. Colyseus queues a clone of it for each frame, and a plain one costs a
 * fraction of a schema object with change tracking.
 */
export const FrameInput = schema(
  {
    moveX: t.int8(),
    moveY: t.int8(),
    buttons: t.uint16(),
    aim: t.uint16(),
    moment: t.uint32(),
    /** A field can be missing or of any size, whatever its type says. */
    clone(): Frame {
      const { moveX, moveY, buttons, aim, moment } = this;
      return {
        moveX: Math.sign(moveX) || 0,
        moveY: Math.sign(moveY) || 0,
        buttons: buttons & 0xffff,
        aim: (aim & 0xffff) % 360,
        moment: moment >>> 0,
      };
    },
  },
  "Input",
);
