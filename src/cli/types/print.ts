import type { Machine, SyncScope } from "../../fsm/index.js";
import type { Table, Type, Variable } from "../../fsm/internal.js";
import type { Rules } from "../../world/index.js";
import { kindsOf, type Role, teamNames } from "../../world/internal.js";

export const HEADER = '// Written by "tickstate types". Do not edit it: run that again.\n';

const SCOPES: SyncScope[] = ["room", "view", "owner"];
const SCALARS = { number: "number", boolean: "boolean", text: "string" };

type Member = [name: string, type: string, isOptional?: boolean];

/** A declaration file whose default export has the game's `GameTypes`. It holds nothing that clients are not sent. */
export function printTypes(game: Rules): string {
  const { data } = game;
  const maps = [...game.maps!.values()].map(({ rules }) => rules);
  const matches = maps.map((rules) => machinesOf(rules, "match")[0]?.machine);
  const players = machinesOf(game, "player");
  const tables = Object.entries(data.tables ?? {}).filter(([, { isPublic }]) => isPublic);
  const axes = ["moveX", "moveY", ...(data.aim ? ["aim"] : []), ...(data.pointer ? ["pointerX", "pointerY"] : [])];
  const types = block([
    ["player", union(printKinds(players))],
    ["npc", union(printKinds(machinesOf(game, "npc")))],
    ["match", union(matches.map((machine) => (machine ? printMachine(["match"], machine) : "undefined")))],
    ["team", names(teamNames(data))],
    ["map", names([...game.maps!.keys()])],
    [
      "controls",
      inline([
        ...axes.filter((axis) => !data.buttons.includes(axis)).map((axis): Member => [axis, "number"]),
        ...data.buttons.map((button): Member => [button, "boolean"]),
      ]),
    ],
    ["commands", block((data.commands ?? []).map((name) => [name, printCommand(name, players, matches)]))],
    ["tables", block(tables.map(([name, table]) => [name, printTable(table)]))],
  ]);
  return `${HEADER}\ndeclare const rules: ${block([["types", types, true]])};\n\nexport default rules;\n`;
}

interface KindMachine {
  name: string;
  machine: Machine;
}

function machinesOf({ data, machines }: Rules, role: Role): KindMachine[] {
  return kindsOf(data, role).map(([index, { name }]) => ({ name, machine: machines[index] }));
}

/** Kinds of the same types share a member of the union, since a table may make a thousand of them. */
function printKinds(kinds: KindMachine[]): string[] {
  const alike = new Map<string, KindMachine[]>();
  for (const kind of kinds) {
    const key = printMachine([], kind.machine);
    alike.set(key, [...(alike.get(key) ?? []), kind]);
  }
  return [...alike.values()].map((group) =>
    printMachine(
      group.map(({ name }) => name),
      group[0].machine,
    ),
  );
}

function printMachine(kinds: string[], { model }: Machine): string {
  const paramsIn = (scope: SyncScope) => [...model.synced.keys()].filter((param) => model.synced.get(param) === scope);
  return block([
    ["kind", names(kinds)],
    ["state", names(model.states.filter(({ isLeaf }) => isLeaf).map(({ name }) => name))],
    ...SCOPES.map((scope): Member => [scope, inline(paramsIn(scope).map(({ name, type }) => [name, printType(type)]))]),
  ]);
}

/** A class that lacks the trigger leaves it to the match, whose field `player` the server fills in. */
function printCommand(name: string, players: KindMachine[], matches: (Machine | undefined)[]): string {
  const fieldsIn = (machine?: Machine): [string, Variable][] => [...(machine?.model.triggers.get(name)?.fields ?? [])];
  const reachesMatch = players.some(({ machine }) => !machine.model.triggers.has(name));
  const fields = [
    ...players.flatMap(({ machine }) => fieldsIn(machine)),
    ...(reachesMatch ? matches.flatMap(fieldsIn).filter(([field]) => field !== "player") : []),
  ];
  const typesOf = (field: string) => fields.filter(([other]) => other === field).map(([, { type }]) => printType(type));
  return inline([...new Map(fields).keys()].map((field) => [field, union(typesOf(field))]));
}

/** A key that is known gives a row. Any other may be tried, as when it comes from a param. */
function printTable({ keys, columns }: Table): string {
  const row = inline(columns.map(({ name, type, values }) => [name, SCALARS[type], values.includes(null)]));
  return `Record<${names(keys.map(String))}, ${row}> &\n  Record<string, ${row} | undefined>`;
}

function printType(type: Type): string {
  if (type.kind === "list") return `${printType(type.of)}[]`;
  if (type.kind === "map") return `Record<string, ${printType(type.of)}>`;
  if (type.kind === "record") return inline(type.fields.map((field) => [field.name, printType(field.type)]));
  return SCALARS[type.kind];
}

function union(types: string[]): string {
  return [...new Set(types)].join(" | ") || "never";
}

function names(all: string[]): string {
  return union(all.map((name) => JSON.stringify(name)));
}

function printMember([name, type, isOptional]: Member): string {
  return `${/^[A-Za-z_$][\w$]*$/.test(name) ? name : JSON.stringify(name)}${isOptional ? "?" : ""}: ${type}`;
}

function inline(members: Member[]): string {
  return members.length === 0 ? "{}" : `{ ${members.map(printMember).join("; ")} }`;
}

function block(members: Member[]): string {
  const lines = members.map((member) => `\n${printMember(member)};`).join("");
  return members.length === 0 ? "{}" : `{${lines.replaceAll("\n", "\n  ")}\n}`;
}
