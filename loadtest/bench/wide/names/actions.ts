import { ACTION_NAMES } from "../../../../src/fsm/internal.js";
import { worldActions } from "../../../../src/world/internal.js";
import { assertCovered, type Group } from "../case.js";
import { casesOf, type Use } from "./field.js";

const WALKING = { before: "{ walk: 60 }" };
const HUNTING = { params: "target: 0" };
const TARGET = 'self.get("target")';

/** An action whose argument is the same in YAML and in code. */
function plain(name: string, argument?: unknown, more?: Use): Record<string, Use> {
  const written = JSON.stringify(argument) ?? "";
  return { [name]: { yaml: written ? `{ ${name}: ${written} }` : name, code: `owner.${name}(${written})`, ...more } };
}

const USES: Record<string, Use> = {
  set: { yaml: "{ set: { out: ticks } }", code: 'self.set("out", self.get("ticks"))' },
  "set entry": {
    yaml: "{ set: { bag.item5: ticks } }",
    code: 'self.set("bag", { ...self.get("bag"), item5: self.get("ticks") })',
    hasElements: true,
  },
  add: {
    before: "{ set: { list: spare } }",
    yaml: "{ add: { list: ticks } }",
    code: 'self.set("list", [...self.get("list"), self.get("ticks")])',
    hasElements: true,
  },
  remove: {
    before: "{ set: { list: spare } }",
    yaml: '{ remove: { list: "list[5]" } }',
    code: 'self.set("list", self.get("list").toSpliced(5, 1))',
    hasElements: true,
  },
  clear: {
    before: "{ set: { list: spare } }",
    yaml: "{ clear: list }",
    code: 'self.set("list", [])',
    hasElements: true,
  },
  fire: { yaml: "{ fire: { ping: { n: 1 } } }", code: 'self.fire("ping", { n: 1 })' },
  goto: { before: "{ goto: one }", yaml: "{ goto: other }", code: 'self.goto("other")' },
  ...plain("stop", undefined, WALKING),
  ...plain("turn"),
  ...plain("faceTarget", undefined, HUNTING),
  ...plain("turnTo", 180),
  ...plain("showTo", "allies"),
  ...plain("respawn", undefined, WALKING),
  ...plain("walk", 60, { before: "turn" }),
  ...plain("move", 200, { by: "player" }),
  ...plain("brake", 300, WALKING),
  ...plain("jump", 100, { only: "side" }),
  ...plain("drop", undefined, { only: "side" }),
  ...plain("patrol", 60),
  ...plain("goHome", 60, { before: "{ velocity: { x: 90 } }" }),
  ...plain("goToCall", 60, { before: "{ velocity: { x: 90 } }" }),
  ...plain("chase", 60, HUNTING),
  ...plain("follow", 60, { ...HUNTING, only: "top" }),
  ...plain("flee", 60, HUNTING),
  ...plain("moveTo", { place: "well", speed: 60 }),
  ...plain("velocity", { angle: 200, speed: 60 }),
  ...plain("teleport", "well"),
  ...plain("setHome", undefined, WALKING),
  ...plain("strike", { damage: 1, reach: 40 }),
  ...plain("shoot", { damage: 1, speed: 900, range: 50 }),
  "shoot kind": plain("shoot", { kind: "spark", speed: 300 }).shoot,
  hurt: { ...HUNTING, yaml: "{ hurt: { to: target, damage: 1 } }", code: `owner.hurt({ to: ${TARGET}, damage: 1 })` },
  ...plain("alert", { trigger: "ping", radius: 40 }),
  ...plain("spawn", { kind: "spark" }),
  ...plain("despawn", undefined, { before: "{ spawn: { kind: fox } }" }),
  send: {
    ...HUNTING,
    yaml: "{ send: { to: target, trigger: ping, with: { n: 1 } } }",
    code: `owner.send({ to: ${TARGET}, trigger: "ping", with: { n: 1 } })`,
  },
  exchange: {
    params: "target: 0, gold: 1000000",
    yaml: "{ exchange: { with: target, give: { gold: 1 } } }",
    code: `owner.exchange({ with: ${TARGET}, give: { gold: 1 } })`,
  },
  setTarget: { ...HUNTING, yaml: "{ setTarget: target }", code: `owner.setTarget(${TARGET})` },
  ...plain("travel", { map: "map" }, { by: "player" }),
  team: { yaml: "{ team: red }", code: 'owner.team = "red"' },
  slow: { ...WALKING, yaml: "{ slow: 0.5 }" },
  stun: { ...WALKING, yaml: "stun" },
  ...plain("lock", undefined, { by: "match" }),
  ...plain("unlock", undefined, { by: "match", before: "lock" }),
  ...plain("close", undefined, { by: "match" }),
  ...plain("reset", undefined, { by: "match" }),
  walkTo: { code: "owner.walkTo(owner.x + 50, 60)" },
  goTo: { code: "owner.goTo(owner.x + 50, owner.y, 60)" },
  face: { code: "owner.face(-owner.facing)" },
  place: { code: "owner.place(owner.x + owner.facing, owner.y)" },
};
assertCovered("action", [...ACTION_NAMES, ...Object.keys(worldActions)], Object.keys(USES));

export const actions: Group = {
  title: "the CPU of a tick in which each entity, or the match, does it. That includes its effects",
  cases: casesOf(USES),
};
