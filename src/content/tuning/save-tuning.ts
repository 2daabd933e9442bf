import { existsSync, realpathSync } from "node:fs";
import { relative } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { MachineDefinition, Scalar, Value } from "../../fsm/index.js";
import { formatProblem, parseSeconds, quote, readDeclaration, toPlain } from "../../fsm/internal.js";
import type { Rules } from "../../world/index.js";
import type { GameData } from "../../world/internal.js";
import { isModule } from "../machines/exported-machines.js";
import { Drafts } from "./drafts.js";
import { readGame } from "../room/game.js";
import { resolveBeside, readDefinition } from "../machines/machines.js";
import { findRoomFile, readRoomData } from "../room/room-file.js";
import { setTuning } from "./set-tuning.js";
import { Sources } from "../source/sources.js";

/** A time is text with its unit. */
type TuningValue = Scalar;
type HostedGame = Rules & { files?: string[] };

/** Significant digits to write, which rounds away floating-point error as in 0.0571 * 1000. */
const DIGITS = 15;

/**
 * Writes those of `values` that differ from the files into the kind's own file, and says what was written. A kind that
 * extends that file is given the old values in its own. `running` is the rules of all that the server hosts.
 * Throws, with the cause, and writes nothing, if anything else would change.
 */
export async function saveTuning(
  folder: string,
  kind: string,
  values: Map<string, Value>,
  running: HostedGame[],
): Promise<string> {
  try {
    return await save(folder, kind, values, running);
  } catch (error) {
    throw new Error(`Nothing was saved. ${(error as Error).message}`, { cause: error });
  }
}

async function save(folder: string, kind: string, values: Map<string, Value>, running: HostedGame[]): Promise<string> {
  const drafts = new Drafts();
  const before = await load(folder, drafts, "The game's files have a problem");
  const changes = changesTo(before, kind, values, running);
  if (changes.size === 0) return `The files already have this tuning of ${kind}.`;

  const { group } = before.kinds.find(({ name }) => name === kind)!;
  if (group)
    throw new Error(
      `${kind} is a row of ${await tableFileOf(folder, group)}. Write the values there, or in its machine.`,
    );
  const owners = await ownersIn(folder, before);
  const own = owners.find((owner) => owner.kind === kind);
  if (!own) {
    const values = Array.from(changes, ([name, value]) => `${name}: ${JSON.stringify(value)}`).join(", ");
    throw new Error(`The machine of ${kind} is written in TypeScript. Write ${values} in its tuning by hand.`);
  }
  const sharer = owners.find((owner) => owner !== own && realpathSync(owner.file) === realpathSync(own.file));
  if (sharer)
    throw new Error(
      `${own.name} is also the machine of ${sharer.kind}. Give ${kind} a file of its own that extends it.`,
    );

  const notes: string[] = [];
  for (const owner of owners) {
    const written: string[] = [];
    for (const name of changes.keys()) {
      const wanted = owner === own ? changes.get(name) : tuningOf(before, owner.kind)?.get(name);
      const current = tuningIn(readDefinition(owner.file, drafts.sources())).get(name);
      // Another kind whose file lacks the value has it from a part in the room file, which stays as it is.
      if (wanted === current || wanted === undefined || (current === undefined && owner !== own)) continue;
      assertUnshared(owner, before, running);
      drafts.edit(owner.file, (text) => setTuning(text, /\.jsonc?$/i.test(owner.file), name, wanted));
      written.push(`${name}: ${wanted}`);
    }
    const where = `${written.join(", ")} to ${owner.name}`;
    if (owner === own) notes.unshift(`Saved ${where}.`);
    else if (written.length > 0) notes.push(`Added ${where}, which extends it, so that ${owner.kind} stays as it is.`);
  }

  const after = await load(folder, drafts, "With these values the game would not load");
  for (const { name, definition, group } of before.kinds) {
    const tuning = name === kind ? { tuning: Object.fromEntries([...tuningIn(definition), ...changes]) } : {};
    if (!isDeepStrictEqual(definitionOf(after, name), { ...definition, ...tuning }))
      throw new Error(
        group
          ? `${name}, of ${await tableFileOf(folder, group)}, would change too. Edit ${own.name} by hand.`
          : `Something else in ${name} would change too, through an anchor or a merge in ${own.name}. Edit that file by hand.`,
      );
  }
  drafts.write();
  return notes.join(" ");
}

async function load(folder: string, drafts: Drafts, failure: string): Promise<GameData> {
  const sources = drafts.sources();
  const rules = await readGame(folder, sources);
  const error = sources.sorted().find(({ severity }) => severity === "error");
  if (error) throw new Error(`${failure}: ${formatProblem(error)}`);
  return rules!.data;
}

function definitionOf({ kinds }: GameData, kind: string): MachineDefinition | undefined {
  return kinds.find(({ name }) => name === kind)?.definition;
}

function tuningIn(definition: MachineDefinition | undefined): Map<string, TuningValue> {
  return new Map(Object.entries(definition?.tuning ?? {}) as [string, TuningValue][]);
}

function tuningOf(data: GameData, kind: string): Map<string, TuningValue> | undefined {
  const definition = definitionOf(data, kind);
  return definition && tuningIn(definition);
}

/** The values that differ from the files, as they are to be written. */
function changesTo(
  data: GameData,
  kind: string,
  values: Map<string, Value>,
  running: HostedGame[],
): Map<string, TuningValue> {
  const saved = tuningOf(data, kind);
  if (!saved) throw new Error(`The room file no longer has a kind ${quote(kind)}.`);
  const loaded = running.flatMap((rules) => (rules.data.name === data.name && tuningOf(rules.data, kind)) || []);
  const changes = new Map<string, TuningValue>();
  for (const [name, value] of values) {
    const old = saved.get(name);
    if (typeof value === "object" || typeof old === "object") {
      if (old !== undefined && isDeepStrictEqual(value, plainInitial(name, old))) continue;
      throw new Error(`${quote(name)} has a declaration of its own. Edit it in its file.`);
    }
    const written = writtenLike(old, value);
    if (old !== undefined && written === writtenLike(old, parseSeconds(old) ?? old)) continue;
    if (old === undefined || loaded.some((tuning) => tuning.get(name) !== old))
      throw new Error(`${quote(name)} has been edited in its file since it was loaded. Try again after the reload.`);
    if (
      typeof value !== "string" &&
      (!Number.isFinite(Number(value)) || (typeof old === "string" && Number(value) < 0))
    )
      throw new Error(`${quote(name)} is ${written}, which a file cannot hold.`);
    changes.set(name, written);
  }
  return changes;
}

function plainInitial(name: string, written: unknown): Value {
  const { type, initial } = readDeclaration(name, written);
  return toPlain(type, initial);
}

/** A time keeps the unit of `old`, and the space before it. */
function writtenLike(old: TuningValue | undefined, value: Scalar): TuningValue {
  if (typeof old !== "string" || parseSeconds(old) === undefined) return value;
  const [unit] = /\s*m?s/.exec(old)!;
  const number = Number(value) * (unit.endsWith("ms") ? 1000 : 1);
  return number.toLocaleString("en-US", { useGrouping: false, maximumSignificantDigits: DIGITS }) + unit;
}

async function tableFileOf(folder: string, group: string): Promise<string> {
  const room = Object(await readRoomData(findRoomFile(folder)!, new Sources()));
  const table = room.tables[room.npcs[group].table];
  return table.file ?? table;
}

/** Each kind whose machine has a file of its own, with that file. A base comes before the files that extend it. */
async function ownersIn(folder: string, { kinds }: GameData) {
  const roomFile = findRoomFile(folder)!;
  const room = Object(await readRoomData(roomFile, new Sources()));
  const owners = kinds
    .filter(({ group }) => !group)
    .map(({ name: kind, role }) => {
      const settings = [room.players, room.npcs].find((all) => Object.hasOwn(all ?? {}, kind))?.[kind] ?? room.player;
      const file = resolveBeside(roomFile, role === "match" ? room.match : settings.machine);
      const sources = new Sources();
      readDefinition(file, sources);
      return { kind, file, name: relative(folder, file), depth: sources.files.size };
    });
  return owners.filter(({ file }) => !isModule(file)).sort((a, b) => a.depth - b.depth);
}

function assertUnshared({ file, name }: { file: string; name: string }, game: GameData, running: HostedGame[]): void {
  const isIt = (other: string) => existsSync(other) && realpathSync(other) === realpathSync(file);
  const other = running.find(({ data, files }) => data.name !== game.name && files?.some(isIt));
  if (other) throw new Error(`The game ${other.data.name} uses ${name} too. Edit that file by hand.`);
}
