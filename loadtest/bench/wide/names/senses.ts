import { SENSES } from "../../../../src/world/internal.js";
import { assertCovered, type Group } from "../case.js";
import { casesOf, type Use } from "./field.js";

const PACING = "turn, { walk: 60 }";
/** No sense gives this. */
const UNSENSED = -7654;

/** What each is read beside, and for a boolean, a value that it soon leaves. */
const READS: Record<string, Omit<Use, "yaml" | "code"> & { initial?: boolean }> = {
  hp: { before: "{ hurt: { to: self, damage: 1 } }" },
  grounded: { initial: false },
  airTime: {},
  wallAhead: { initial: true },
  ledgeAhead: { initial: true },
  arrived: { initial: false },
  homeDistance: {},
  hasTarget: { initial: false },
  targetAhead: { initial: false },
  distance: {},
  moveX: { by: "player" },
  moveY: { by: "player" },
  aim: { by: "player" },
  pointerX: { by: "player" },
  pointerY: { by: "player" },
  fallSpeed: {},
  ref: {},
  spawner: {},
  target: {},
  targetX: {},
  targetY: {},
  targetVisible: { initial: false },
  immune: { initial: true, before: "{ hurt: { to: self, damage: 1 } }" },
  solid: { initial: true },
};
assertCovered("sense", Object.keys(SENSES), Object.keys(READS));

function useOf(name: string): Use {
  const { initial = UNSENSED, before = PACING, by } = READS[name];
  const yaml = `{ set: { out: "${initial === UNSENSED ? name : `${name} ? 1 : 2`}" } }`;
  // Each entity has hp already.
  const params = name === "hp" ? "" : `${name}: ${initial}`;
  return { params, before, by, yaml, code: `self.set("out", Number(self.get("${name}")))` };
}

export const senses: Group = {
  title: "the CPU of a tick in which each entity paces and reads it",
  cases: casesOf(Object.fromEntries(Object.keys(READS).map((name) => [name, useOf(name)])), (plan) => {
    // The same machine, with an ordinary param in place of the sense.
    const name = plan.params!.split(":")[0] || "hp";
    const rename = (text: string) => text.replace(new RegExp(`\\b${name}\\b`), "plain");
    return {
      ...plan,
      params: rename(plan.params || "hp: 1000000"),
      action: rename(plan.action),
      code: rename(plan.code!),
    };
  }),
};
