import type { Machine, Value } from "../../fsm/index.js";
import { isRaw, quote } from "../../fsm/internal.js";
import type { Edit, Subject } from "../../inspect/index.js";
import { kindsOf, type Simulation, worldActions } from "../../world/internal.js";
import { NOT_RUNNING } from "../room/commands.js";
import type { Session } from "../room/session.js";
import type { SessionOptions } from "../room/session-options.js";
import { sightsOf } from "./intent.js";
import { worldSubject } from "./world-subject.js";

/** How far ahead of its own player an admin spawns NPCs. */
const SPAWN_DISTANCE = 160;
const ORIGIN = { x: 0, y: 0 };
/** The fields of the world's actions that mean nothing below 0. A speed may be negative. */
const AMOUNTS = ["damage", "reach", "range", "radius", "count"];
const OUTDATED = "The map and settings reach new rooms only.";

/** A running game, as something to inspect and edit. */
export function sessionSubject(session: Session, options: SessionOptions): Subject {
  const { world } = session;
  const { source = { problems: [], warnings: [] }, tickMs } = options;
  return {
    ...worldSubject(() => world),
    status: () => ({
      revision: session.state.revision,
      tickMs: tickMs?.() ?? 0,
      problems: source.problems,
      warnings: session.isOutdated ? [...source.warnings, OUTDATED] : source.warnings,
    }),
    abilities() {
      const spawn = kindsOf(world.rules.data, "npc").map(([, { name }]) => name);
      // A row of a table has no file of its own.
      const save = source.saveTuning
        ? world.rules.data.kinds.filter(({ group }) => !group).map(({ name }) => name)
        : [];
      return { pause: true, edit: true, save, spawn };
    },
    faultOf: (name) => session.faults.get(name),
    edit: (edit, admin) => applyEdit(session, edit, admin),
    save: (kind) => source.saveTuning!(kind, tuningOf(world, kind)),
    game() {
      const [player] = world.players.values();
      const start = player && { x: player.entity.x, y: player.entity.y };
      const hasMatch = world.matchMachine !== undefined;
      return { info: session.info.info, hasMatch, path: source.path, start, sights: sightsOf(world) };
    },
  };
}

function applyEdit(session: Session, edit: Edit, admin: string): void {
  if (!session.running) throw new Error(NOT_RUNNING);
  const { world } = session;
  if (edit.op === "tune" && typeof edit.value === "number" && edit.value < 0) {
    const machine = world.kinds().get(edit.kind)?.[0].machine;
    const use = machine && useAsAmount(machine, edit.name);
    if (use) throw new RangeError(`${quote(edit.name)} is ${use}, which cannot be negative.`);
  }
  if (edit.op !== "spawn") return session.command(edit);
  const { kind, count } = edit;
  const at =
    world.rules.data.world === "none" ? ORIGIN : (edit.at ?? world.players.get(admin)?.entity.ahead(SPAWN_DISTANCE));
  if (!at) throw new Error("Say where to spawn.");
  session.command({ op: "spawn", kind, count, ...at });
}

/** Where a machine gives a value as it is to a field that takes an amount, as in "the damage of strike". */
function useAsAmount({ model }: Machine, value: string): string | undefined {
  for (const { name, argument } of model.calls) {
    const field = isRaw(argument) && AMOUNTS.find((key) => argument[key] === value);
    if (field && Object.hasOwn(worldActions, name)) return `the ${field} of ${name}`;
  }
  return undefined;
}

/** Without the hidden values in which the world keeps what the machine reads of the room. */
function tuningOf(world: Simulation, kind: string): Map<string, Value> {
  const population = world.kinds().get(kind)?.[0];
  if (!population) throw new Error(`There is no kind ${quote(kind)}.`);
  const declared = [...population.machine.model.tuning].filter(([, { isInput }]) => !isInput);
  return new Map(declared.map(([name]) => [name, population.tuning(name)]));
}
