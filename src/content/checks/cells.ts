import type { Code } from "../../fsm/index.js";
import { type Node, quote, suggest } from "../../fsm/internal.js";
import type { LoadedKind } from "../room/kinds.js";
import type { Sources } from "../source/sources.js";
import { worldCalls } from "./calls.js";
import type { GameNames } from "./names.js";

/** Warns of a cell that an action would take for a name which the game lacks, as in `kind: waves[wave].creep`. */
export function checkCells({ machine }: LoadedKind, names: GameNames, code: Code | undefined, sources: Sources): void {
  const calls = new Set(worldCalls(machine, code));
  for (const { node, argument } of machine.model.uses) {
    if (!argument || !calls.has(argument.call)) continue;
    const column = columnOf(node, names);
    const wanted = column && namesFor(argument.call.name, argument.field, names);
    if (!wanted) continue;
    const { table, name, keys, values } = column;
    const row = values.findIndex((cell) => cell !== null && cell !== "" && !wanted.known.has(String(cell)));
    if (row < 0) continue;
    sources.warn(
      sources.locationOf(argument.call.site),
      `In the row ${quote(keys[row])} of ${table}, ${name} is ${quote(values[row])}, which is no ${wanted.what}.`,
      suggest(values[row], wanted.known, "Mend that cell."),
    );
  }
}

/** The column of text that an expression is a cell of, whatever its row. */
function columnOf(node: Node, { data }: GameNames) {
  if (node.kind !== "field" || node.type.kind !== "text" || node.values[0].kind !== "element") return undefined;
  const [{ type }, key] = node.values[0].values;
  if (type.kind !== "map" || type.table === undefined) return undefined;
  const { keys, columns } = data.tables![type.table];
  const { name, values } = columns[node.index];
  const isRead = (row: number) => key.kind !== "constant" || keys[row] === key.value;
  return { table: type.table, name, keys, values: values.map((cell, row) => (isRead(row) ? cell : null)) };
}

function namesFor(action: string, field: string, names: GameNames): { what: string; known: Set<string> } | undefined {
  if (field === "kind") {
    const npcs = names.bodies.filter(({ role }) => role === "npc");
    return { what: "kind of NPC", known: new Set(npcs.map(({ name }) => name)) };
  }
  if (field === "team") return { what: "team", known: new Set(names.teams) };
  if (field === "map") return { what: "map", known: new Set(names.maps.keys()) };
  if (!["at", "place", "teleport"].includes(field)) return undefined;
  const { places, knowsPlaces } = action === "travel" ? names.on([...names.maps.keys()]) : names;
  return knowsPlaces ? { what: "object of a map", known: places } : undefined;
}
