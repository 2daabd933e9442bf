import { type Asker, BOOLEAN, type HostFunction, NUMBER, type Query, type Type } from "../../fsm/internal.js";
import { angleOf } from "../spatial/angles.js";
import { CONNECTED, HIDDEN, type Onlooker, type OthersQuery } from "./attributes.js";

/** From an entity to a place: between their feet, and how much further down it is between their middles. */
interface Offset {
  dx: number;
  dy: number;
  drop: number;
}

const hostOf = (asker: Asker) => asker.host as Onlooker | undefined;

/** The functions by which an expression perceives. */
export const PERCEPTION: [string, HostFunction][] = [
  ["sees", { takes: ["ref"], required: 1, example: "sees(target)", query: () => SEES }],
  [
    "connected",
    { takes: ["ref"], required: 0, example: "connected(p)", query: (_, [ref]) => (ref ? IS_CONNECTED : AM_CONNECTED) },
  ],
  ["distanceTo", measuring("distanceTo", ({ dx, dy }) => Math.round(Math.sqrt(dx * dx + dy * dy)))],
  ["angleTo", measuring("angleTo", ({ dx, dy, drop }) => angleOf(dx, dy + drop))],
];

/** One that has gone is not seen, and is not connected. */
const SEES: OthersQuery = {
  type: BOOLEAN,
  isRemote: true,
  attribute: HIDDEN,
  readsPlaces: true,
  answer: (asker, ref: number) => Number(hostOf(asker)?.others?.sees(asker, ref) ?? asker.abort() ?? false),
};

const IS_CONNECTED: OthersQuery = {
  type: BOOLEAN,
  isRemote: true,
  attribute: CONNECTED,
  answer(asker, ref: number) {
    const others = hostOf(asker)?.others;
    return others ? (others.read(asker, ref, CONNECTED) ?? 0) : asker.abort();
  },
};

const AM_CONNECTED: Query = {
  type: BOOLEAN,
  isRemote: false,
  answer(asker) {
    asker.dueNextStep();
    return Number(hostOf(asker)?.isConnected ?? true);
  },
};

function measuring(name: string, measure: (offset: Offset) => number): HostFunction {
  const query = ([written]: string[], [type]: Type[]): Query | OthersQuery => {
    const isRef = type.kind === "number";
    const answer = (asker: Asker, place: never) => {
      const offset = isRef ? offsetToEntity(asker, place) : offsetToObject(asker, place);
      return offset && measure(offset);
    };
    return {
      type: NUMBER,
      isRemote: written === undefined,
      answer,
      ...(isRef && { attribute: undefined, readsPlaces: true }),
    };
  };
  return { takes: ["place"], required: 1, example: `${name}(target)`, query };
}

function offsetToEntity(asker: Asker, ref: number): Offset | undefined {
  const host = hostOf(asker);
  if (!host?.others) return asker.abort();
  const other = host.others.bodyOf(asker, ref);
  return other && offsetTo(host, asker.id, other, host.middle - other.middle);
}

/** Of several objects with one name, the nearest. */
function offsetToObject(asker: Asker, name: string): Offset | undefined {
  // A sleeper walks on without being told.
  asker.dueNextStep();
  const host = hostOf(asker);
  const offsets = host?.pointsOf(asker.id, name).map((point) => offsetTo(host, asker.id, point, 0)) ?? [];
  const square = ({ dx, dy }: Offset) => dx * dx + dy * dy;
  if (offsets.length === 0 || !asker.spend(offsets.length)) return undefined;
  return offsets.reduce((nearest, offset) => (square(offset) < square(nearest) ? offset : nearest));
}

function offsetTo(host: Onlooker, id: number, { x, y }: { x: number; y: number }, drop: number): Offset {
  return { dx: x - (host.traitOf(id, "x") as number), dy: y - (host.traitOf(id, "y") as number), drop };
}
