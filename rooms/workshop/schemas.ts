import { schema, type SchemaType, t } from "@colyseus/schema";
import { KindInfo, States } from "tickstate/protocol";

export const Controls = schema(
  { moveX: t.int8(), moveY: t.int8(), hammer: t.boolean(), cancel: t.boolean() },
  "Controls",
);
export type Controls = SchemaType<typeof Controls>;

/** `saved` is a smith's whole machine, which only its own client is sent. */
export const Figure = schema({ x: t.int32(), y: t.int32(), states: States, saved: t.string().view() }, "Figure");
export type Figure = SchemaType<typeof Figure>;

export const Workshop = schema({ tick: t.uint32(), kinds: t.array(KindInfo), figures: t.map(Figure) }, "Workshop");
export type Workshop = SchemaType<typeof Workshop>;
