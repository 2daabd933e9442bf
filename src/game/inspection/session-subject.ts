import type { Value } from "../../fsm/index.js";
import { quote } from "../../fsm/internal.js";
import type { Edit, Subject } from "../../inspect/index.js";
import { kindsOf, type Simulation } from "../../world/internal.js";
import { NOT_RUNNING } from "../room/commands.js";
import type { Session, SessionOptions } from "../room/session.js";
import { worldSubject } from "./world-subject.js";

/** How far ahead of its own player an admin spawns NPCs. */
const SPAWN_DISTANCE = 160;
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
      return { pause: true, edit: true, save: source.saveTuning !== undefined, spawn };
    },
    faultOf: (name) => session.faults.get(name),
    edit: (edit, admin) => applyEdit(session, edit, admin),
    save: (kind) => source.saveTuning!(kind, tuningOf(world, kind)),
    game() {
      const [player] = world.players.values();
      const start = player && { x: player.entity.x, y: player.entity.y };
      return { info: session.info.info, hasMatch: world.matchMachine !== undefined, path: source.path, start };
    },
  };
}

function applyEdit(session: Session, edit: Edit, admin: string): void {
  if (!session.running) throw new Error(NOT_RUNNING);
  if (edit.op !== "spawn") return session.command(edit);
  const { kind, count, at = session.world.players.get(admin)?.entity.ahead(SPAWN_DISTANCE) } = edit;
  if (!at) throw new Error("Say where to spawn.");
  session.command({ op: "spawn", kind, count, ...at });
}

function tuningOf(world: Simulation, kind: string): Map<string, Value> {
  const population = world.kinds().get(kind)?.[0];
  if (!population) throw new Error(`There is no kind ${quote(kind)}.`);
  return new Map([...population.machine.model.tuning.keys()].map((name) => [name, population.tuning(name)]));
}
