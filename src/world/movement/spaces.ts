import { pastRules } from "../save/past-rules.js";
import type { Space } from "./movement.js";
import { NoSpace } from "./none/space.js";
import type { GameData } from "../rules.js";
import { SideSpace } from "./side/space.js";
import { TopSpace } from "./top/space.js";

/** The one place that knows the kinds of world. */
export function createSpace(
  data: Pick<GameData, "world" | "map" | "tickRate" | "gravity">,
  copies: number,
  past = pastRules(),
): Space {
  if (data.world === "none") return new NoSpace();
  if (data.world === "top") return new TopSpace(data.map, copies, data.tickRate);
  const { map, tickRate, gravity } = data;
  return new SideSpace(map, copies, { tickRate, gravity, past });
}
