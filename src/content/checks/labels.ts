import { initialOf, type Model, type Node, quote, suggest, type Type } from "../../fsm/internal.js";
import { PLACEHOLDER, PLACEHOLDER_STYLES, promptLabel, refusalLabel } from "../../protocol/internal.js";
import type { CheckedRoom } from "../room/room-file.js";
import type { Sources } from "../source/sources.js";
import type { GameNames } from "./names.js";

/** Warns of a name in `showScores` that is never an active leaf of the match. */
export function checkShowScores({ matches }: GameNames, { room, locationOf }: CheckedRoom, sources: Sources): void {
  const leaves = matches.flatMap(({ machine }) =>
    machine.model.states.filter(({ isLeaf }) => isLeaf).map(({ name }) => name),
  );
  for (const [index, name] of (room.showScores ?? []).entries()) {
    if (leaves.includes(name)) continue;
    sources.warn(
      locationOf(["showScores", index]),
      `${quote(name)} is no leaf state of the match.`,
      suggest(name, leaves),
    );
  }
}

/** The text that a machine's values can have from the machine itself, and the fields of its records. */
function textsOf({ params, tuning, uses }: Model): string[] {
  const inValue = (value: unknown): string[] => {
    if (typeof value !== "object") return typeof value === "string" ? [value] : [];
    return [...(Array.isArray(value) ? [] : Object.keys(value!)), ...Object.values(value!).flatMap(inValue)];
  };
  const inType = (type: Type) =>
    "of" in type && type.of.kind === "record" ? type.of.fields.map(({ name }) => name) : [];
  const inNode = (node: Node): string[] =>
    node.kind === "constant" ? inValue(node.value) : node.values.flatMap(inNode);
  return [
    ...[...params.values(), ...tuning.values()].flatMap((one) => [...inValue(initialOf(one)), ...inType(one.type)]),
    ...uses.flatMap(({ node }) => inNode(node)),
  ];
}

/** Warns of a label that the page would never show, or would show with its braces. */
export function checkLabels(
  { data, kinds, teams, maps }: GameNames,
  { room, locationOf }: CheckedRoom,
  sources: Sources,
): void {
  const models = kinds.map(({ machine }) => machine.model);
  const commands = room.commands ?? [];
  const labelsOf = (command: string) => [promptLabel(command), refusalLabel(command)];
  const known = new Set([
    ...models.flatMap(({ statesByName, params }) => [...statesByName.keys(), ...params.keys()]),
    ...data.buttons,
    ...commands,
    ...commands.flatMap(labelsOf),
    ...models.flatMap(({ triggers }) => commands.flatMap((name) => [...(triggers.get(name)?.fields?.keys() ?? [])])),
    ...kinds.map(({ name }) => name),
    ...teams,
    ...maps.keys(),
    ...models.flatMap(textsOf),
    ...Object.values(data.tables ?? {}).flatMap(({ keys, columns }) => [
      ...keys.map(String),
      ...columns.flatMap(({ name, type, values }) => (type === "text" ? [name, ...values.map(String)] : name)),
    ]),
    ...Object.values(room.choices ?? {}).flatMap((source) => (Array.isArray(source) ? source.map(String) : [])),
  ]);
  for (const [name, label] of Object.entries(room.labels ?? {})) {
    const warn = (message: string, remedy: string) => sources.warn(locationOf(["labels", name]), message, remedy);
    if (!known.has(name)) {
      warn(
        `${quote(name)} is no state, param, button, command, field, kind, team or text value.`,
        suggest(name, known),
      );
      continue;
    }
    const command = commands.find((one) => labelsOf(one).includes(name));
    const owners = models.filter(({ statesByName, params, triggers }) =>
      command ? triggers.has(command) : statesByName.has(name) || params.has(name),
    );
    const synced = new Set(owners.flatMap((model) => [...model.synced.keys()].map((param) => param.name)));
    for (const [written, param, style] of label.matchAll(PLACEHOLDER)) {
      if (owners.length === 0) {
        warn(`${quote(written)} is filled in only in the label of a state or a param.`, "Take it out.");
      } else if (!synced.has(param)) {
        const isDeclared = owners.some(({ params }) => params.has(param));
        warn(
          `No machine with ${quote(name)} syncs ${quote(param)}.`,
          isDeclared ? "List it under sync." : suggest(param, synced, "Declare it, and list it under sync."),
        );
      } else if (style !== undefined && !PLACEHOLDER_STYLES.includes(style)) {
        warn(`Unknown style ${quote(style)} in ${quote(written)}.`, suggest(style, PLACEHOLDER_STYLES));
      }
    }
  }
}
