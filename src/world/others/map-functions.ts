import { type Asker, BOOLEAN, type HostFunction, listOf, NUMBER, type Query } from "../../fsm/internal.js";
import type { MapView } from "../terrain/atlas.js";
import type { Onlooker } from "./attributes.js";

export const POINTS = listOf({
  kind: "record",
  fields: ["x", "y"].map((name) => ({ name, type: NUMBER, initial: 0 })),
});

const hostOf = (asker: Asker) => asker.host as Onlooker | undefined;

/** The functions that read the map. Their answers never change, so a client has them too and a sleeper sleeps on. */
export const MAP_FUNCTIONS = new Map<string, HostFunction>([
  [
    "inWall",
    {
      takes: [NUMBER, NUMBER],
      required: 2,
      example: "inWall(pointerX, pointerY)",
      query: () => ofPoint((atlas, x, y) => atlas.inWall(x, y)),
    },
  ],
  [
    "inArea",
    {
      takes: [NUMBER, NUMBER, "name"],
      required: 3,
      example: "inArea(self.x, self.y, road)",
      query: ([name]) => ofPoint((atlas, x, y) => atlas.inArea(x, y, name)),
    },
  ],
  ["points", { takes: ["name"], required: 1, example: "points(road)", query: ([name]) => pointsOf(name) }],
]);

function ofPoint(holds: (atlas: MapView, x: number, y: number) => boolean): Query {
  const answer = (asker: Asker, x: number, y: number) => {
    const host = hostOf(asker);
    return host && Number.isFinite(x + y) ? Number(holds(host.atlas, x, y)) : undefined;
  };
  return { type: BOOLEAN, isRemote: false, answer };
}

function pointsOf(name: string): Query {
  const answer = (asker: Asker) => {
    const host = hostOf(asker);
    return host?.atlas.points(name, host.originOf(asker.id));
  };
  return { type: POINTS, isRemote: false, answer };
}
