import assert from "node:assert/strict";
import type { Scene } from "../../../src/client/index.js";
import { loadGame } from "../../../src/content/index.js";
import { saveTuning } from "../../../src/content/internal.js";
import type { GameSource } from "../../../src/game/index.js";
import type { AdminReply, AdminRequest, Inspection } from "../../../src/protocol/internal.js";
import { figure } from "../../table.js";
import { joinSession, openSession } from "../session.js";
import { writeFiles } from "../support.js";
import { bySize, type Case, type Group, SECOND_MS, sizesFrom, TICK_MS, timeAwaited } from "./case.js";
import { beastMachine, writeGame } from "./game.js";

const [ADMIN, BEAST] = ["admin", "beast0-0"];
const BAG = { entity: ADMIN, name: "bag" };

/** A recording's `seek` is in bench:seek. */
type Op = Exclude<AdminRequest["op"], "seek">;
type Proof = (reply: AdminReply, inspection: Inspection) => unknown;

const paramOf = ({ entity }: Inspection, name: string) => JSON.stringify(entity!.params.find(([own]) => own === name));

/** The build fails if an op has no request. `before` gives it something to do, and is timed with it. */
const REQUESTS: { [O in Op]: [fields: object, Proof, before?: AdminRequest] } = {
  open: [{}, ({ outlines }, { kinds }) => outlines!.length === kinds.length],
  select: [{ entity: BEAST }, (_, { entity }) => entity!.kind === "beast0"],
  search: [{ text: "beast2-1" }, ({ found }) => JSON.stringify(found).includes("beast2-1")],
  look: [
    { camera: { x: 1600, y: 1600, width: 3200, height: 3200 } },
    (_, { scene }) => (scene as Scene).entities.length > 0,
  ],
  tune: [{ kind: "beast0", name: "speed", value: 7654 }, (_, { kinds }) => JSON.stringify(kinds).includes("7654")],
  set: [{ entity: ADMIN, param: "gold", value: 7654 }, (_, seen) => paramOf(seen, "gold").includes("7654")],
  fire: [
    { entity: ADMIN, trigger: "attack", fields: {} },
    (_, { entity }) => JSON.stringify(entity).includes("swinging"),
  ],
  entries: [{ of: BAG, filter: "", offset: 0, limit: 10 }, ({ entries }) => JSON.stringify(entries).includes("sword")],
  entry: [{ of: BAG, key: "gem", value: 1 }, (_, seen) => paramOf(seen, "bag").includes("gem")],
  spawn: [{ kind: "beast9", count: 1 }, (_, { kinds }) => kinds.some(({ kind }) => kind === "beast9")],
  break: [
    { breakpoint: { kind: "beast0", state: "dead" }, isOn: true },
    (_, { breakpoints }) => breakpoints.length > 0,
  ],
  step: [{}, (_, { paused }) => paused],
  pause: [{}, (_, { paused }) => paused],
  resume: [{}, (_, { paused }) => !paused, { op: "pause" }],
  ping: [{}, (_, { entity }) => entity!.kind === "player"],
  close: [{}, (_, inspection) => inspection === undefined, { op: "select", entity: ADMIN }],
  save: [
    { kind: "beast0" },
    ({ notice }) => notice!.includes("speed: 7654"),
    { op: "tune", kind: "beast0", name: "speed", value: 7654 },
  ],
};

const folderOf = bySize((kinds) => writeGame({ kinds, tiles: 10_000 }));
const gameOf = bySize((kinds) => loadGame(folderOf(kinds)));

/** A room whose tuning can be saved, as with `--watch`. Each save is undone, so that the next has as much to do. */
async function open(kinds: number, npcs?: number) {
  const game = await gameOf(kinds);
  const source: GameSource = {
    problems: [],
    warnings: [],
    async saveTuning(kind, values) {
      const notice = await saveTuning(folderOf(kinds), kind, values, [game]);
      writeFiles(folderOf(kinds), { "npcs/beast0.yaml": beastMachine(0) });
      return notice;
    },
  };
  return openSession(game, { npcs, source });
}

const SUBJECTS = {
  kinds: { sizes: sizesFrom(10), open: bySize((kinds) => open(kinds)) },
  NPCs: { sizes: sizesFrom(1000), open: bySize((npcs) => open(10, npcs)) },
};

function requestCase(op: Op, unit: keyof typeof SUBJECTS): Case {
  const [fields, proof, before] = REQUESTS[op];
  return {
    name: `${op} among ${unit}`,
    sizes: SUBJECTS[unit].sizes,
    unit,
    budgetMs: op === "save" ? SECOND_MS : TICK_MS,
    async measure(size) {
      const session = await SUBJECTS[unit].open(size);
      const { inspector } = session;
      if (!session.has(ADMIN)) joinSession(session, ADMIN);
      await inspector.handle(ADMIN, { op: "select", entity: ADMIN });
      const { ms, result } = await timeAwaited(async () => {
        if (before) await inspector.handle(ADMIN, before);
        const reply = await inspector.handle(ADMIN, { op, ...fields });
        return { reply, json: JSON.stringify([reply, inspector.inspectionFor(ADMIN)]) };
      });
      session.tick();
      assert.ok(!result.reply.error && proof(result.reply, inspector.inspectionFor(ADMIN)!), result.reply.error);
      inspector.close(ADMIN);
      return { ms, note: `${figure(result.json.length / 1000)} KB` };
    },
  };
}

export const inspector: Group = {
  title: "the server's CPU for one request, and for the inspection that it sends next",
  cases: (Object.keys(REQUESTS) as Op[]).flatMap((op) => [requestCase(op, "kinds"), requestCase(op, "NPCs")]),
};
