import { FUNCTION_NAMES } from "../../../../src/fsm/internal.js";
import { WorldVocabulary } from "../../../../src/world/internal.js";
import { assertCovered, type Group } from "../case.js";
import { casesOf, type Use } from "./field.js";

const [TICKS, LIST] = ['self.get("ticks")', 'self.get("list")'];
const ON_DATA = { hasElements: true };
const HUNTING = { params: "target: 0" };

/** An expression, and what code would write for it. Code has no way to ask some of them. */
const READS: Record<string, [expression: string, code?: string, more?: Use]> = {
  param: ["ticks", TICKS],
  min: ["min(ticks, 5)", `Math.min(${TICKS}, 5)`],
  max: ["max(ticks, 5)", `Math.max(${TICKS}, 5)`],
  abs: ["abs(1 - ticks)", `Math.abs(1 - ${TICKS})`],
  floor: ["floor(ticks / 2)", `Math.floor(${TICKS} / 2)`],
  round: ["round(ticks / 2)", `Math.round(${TICKS} / 2)`],
  clamp: ["clamp(ticks, 1, 9)", `Math.min(Math.max(${TICKS}, 1), 9)`],
  random: ["random(1, 6)", "1 + Math.floor(self.random() * 6)"],
  size: ["size(list)", `${LIST}.length`, ON_DATA],
  has: ["has(list, -1) ? 1 : 2", `${LIST}.includes(-1) ? 1 : 2`, ON_DATA],
  filter: ["size(filter(list, n => n > 500))", `${LIST}.filter((n) => n > 500).length`, ON_DATA],
  sum: ["sum(bag, item => bag[item])", 'Object.values(self.get("bag")).reduce((sum, n) => sum + n)', ON_DATA],
  lowest: ["lowest(list)", `Math.min(...${LIST})`, ON_DATA],
  highest: ["highest(list, n => n % 7)", `${LIST}.reduce((best, n) => (n % 7 > best % 7 ? n : best))`, ON_DATA],
  draw: ["draw(list)", `((list) => list[Math.floor(self.random() * list.length)])(${LIST})`, ON_DATA],
  "draw row": ["items[draw(items, item => items[item].price)].price", undefined, ON_DATA],
  shuffle: ["shuffle(list)[0]", undefined, ON_DATA],
  entry: ["bag.item5", 'self.get("bag").item5', ON_DATA],
  cell: ["items[item].price", undefined, { params: "item: item5" }],
  member: ["target.hp", undefined, HUNTING],
  near: ["size(near(100))", "owner.near(100).length"],
  "near lowest": [
    "lowest(near(100, allies), e => e.hp)",
    'owner.near(100, "allies").reduce((best, e) => (best && best.get("hp") <= e.get("hp") ? best : e), null)?.ref ?? 0',
  ],
  sees: ["sees(target) ? 1 : 2", undefined, HUNTING],
  connected: ["connected(players[0]) ? 1 : 2"],
  distanceTo: ["distanceTo(target)", undefined, HUNTING],
  "distanceTo place": ["distanceTo(well)"],
  angleTo: ["angleTo(target)", undefined, HUNTING],
  inWall: ["inWall(self.x + ticks, self.y) ? 1 : 2"],
  inArea: ["inArea(self.x, self.y, yard) ? 1 : 2"],
  points: ["points(yard)[ticks % 4].x"],
  in: ["in(one) ? 1 : 2", 'self.in("one") ? 1 : 2'],
  count: ["count(fox)", undefined, { by: "match" }],
  team: ["team(red) ? 1 : 2", 'owner.team === "red" ? 1 : 2'],
};
const ofWorld = new WorldVocabulary({}, { id: "any" }).functions.keys();
assertCovered("function", [...FUNCTION_NAMES, ...ofWorld], Object.keys(READS));

const uses = Object.entries(READS).map(([name, [expression, code, more]]): [string, Use] => [
  name,
  { yaml: `{ set: { out: "${expression}" } }`, code: code && `self.set("out", ${code})`, ...more },
]);

export const functions: Group = {
  title: "the CPU of a tick in which each NPC sets a param to it",
  cases: casesOf(Object.fromEntries(uses)),
};
