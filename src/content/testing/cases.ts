import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { type Code, type Fault, type Machine, Population, type Value } from "../../fsm/index.js";
import { Driver, isRaw, quote, type Raw, toDatum, unknownName } from "../../fsm/internal.js";
import { describeTransition } from "../../protocol/internal.js";
import { INERT_ACTOR } from "../../world/internal.js";
import type { Coverage } from "./coverage.js";
import { Deeds } from "./deeds.js";
import { Stage, type StagedEntity } from "./stage.js";
import { readDocument } from "../source/document.js";
import { onlyOne, readUncheckedMachines, type UncheckedMachine } from "../machines/exported-machines.js";
import { resolveBeside, machineFrom, type Scope } from "../machines/machines.js";
import { readGame } from "../room/game.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { validate } from "../source/validate.js";

const MAX_STEPS = 1_000_000;
const MAX_TRANSITIONS_SHOWN = 20;

const values = z.record(
  z.string(),
  z.union([z.number(), z.boolean(), z.string(), z.array(z.unknown()), z.looseObject({})]),
);
const names = z.union([z.array(z.string()), z.string()]);
const firing = z.union([z.string(), z.record(z.string(), values.nullable())]);
const caseFile = z
  .array(
    z.strictObject({
      name: z.string(),
      machine: z.union([z.string(), z.looseObject({})]).optional(),
      kind: z.string().optional(),
      seed: z.int().optional(),
      tickRate: z.number().positive().optional(),
      script: z.array(
        z
          .strictObject({
            set: values,
            tune: values,
            others: z.record(z.string().regex(/^[1-9]\d*$/, "Give a ref, such as 7"), values.nullable()),
            fire: z.union([firing, z.array(firing)]),
            goto: z.string(),
            step: z.int().min(0).max(MAX_STEPS),
            reload: z.boolean(),
            expect: names,
            in: names,
            params: values,
            trail: z.array(z.string()),
            did: z.record(z.string(), z.union([z.array(z.unknown()), z.int().min(0)])),
            faulted: z.boolean(),
          })
          .partial(),
      ),
    }),
  )
  .min(1);

type Firing = string | Record<string, Record<string, Value> | null>;

export interface Case {
  name: string;
  /** Undefined if it did not load. */
  machine: Machine | undefined;
  /** The result that the script has set for each guard. */
  answers: Map<string, boolean>;
  deeds: Deeds;
  options: { seed?: number; tickRate?: number };
  script: Raw[];
  groupOf: Scope["groupOf"];
}

export interface Failure extends Partial<SourceLocation> {
  message: string;
  /** The last transitions before it, each with its reason. */
  transitions: string[];
}

/** `roomFile` is that of the game whose kinds the cases may name. */
export async function readCases(file: string, scope: Scope, sources: Sources, roomFile?: string): Promise<Case[]> {
  const raw = readDocument(file, sources);
  if (isRaw(raw))
    return (
      sources.error({ file, line: 1 }, "This is not a list of test cases.", "Name a *.test.yaml, or its folder.") ?? []
    );
  const locationOf = (path: PropertyKey[]) => sources.locationAtPath(Object(raw), path) ?? { file, line: 1 };
  if (raw === undefined || !validate(caseFile, raw, locationOf, sources, "See machine tests in docs/tools.md."))
    return [];
  const cases: Case[] = [];
  // Uses the raw data and not zod's copy, which loses the order of a line's keys and their locations.
  for (const [index, written] of (raw as z.output<typeof caseFile>).entries()) {
    const { name, kind, script, seed = 1, tickRate } = written;
    const location = locationOf([index, kind === undefined ? "machine" : "kind"]);
    let source: UncheckedMachine | undefined;
    if ((kind === undefined) === (written.machine === undefined))
      sources.error(location, "A case needs either a machine or a kind.", "Give one of the two.");
    else if (kind !== undefined) source = await readKind(kind, roomFile, location, sources);
    else if (typeof written.machine !== "string") source = { file, definition: written.machine };
    else {
      const found = await readUncheckedMachines(resolveBeside(file, written.machine), sources, location);
      source = onlyOne(found, sources, location);
    }
    const answers = new Map<string, boolean>();
    const deeds = new Deeds(script.flatMap(({ did = {} }) => Object.keys(did)));
    const code = deeds.watching(withAnswers(source?.code ?? scope.code, answers));
    const machine = source && machineFrom(source.definition, source.file, { ...scope, code }, sources);
    cases.push({ name, script, options: { seed, tickRate }, machine, answers, deeds, groupOf: scope.groupOf });
  }
  return cases;
}

/** Gives a kind's machine as its game has it. The game is read once, and only if a case names a kind. */
async function readKind(
  name: string,
  roomFile: string | undefined,
  location: SourceLocation,
  sources: Sources,
): Promise<UncheckedMachine | undefined> {
  if (roomFile === undefined)
    return sources.error(location, "Only a game has kinds.", "Put this file in its folder, or name a machine.");
  const kinds = (await sources.once(`game ${roomFile}`, () => readGame(dirname(roomFile), sources)))?.data.kinds;
  if (!kinds) return undefined;
  const kind = kinds.find((kind) => kind.name === name);
  if (kind) return { file: roomFile, definition: kind.definition };
  const { message, remedy } = unknownName(
    "kind",
    name,
    kinds.map((kind) => kind.name),
  );
  return sources.error(location, message, remedy);
}

/** Lets a script set a guard's result, since a test has no world for the guard to read. Otherwise the guard runs. */
function withAnswers(code: Code | undefined, answers: Map<string, boolean>): Code | undefined {
  if (!code?.guards) return code;
  const guards = { ...code.guards };
  for (const [name, guard] of Object.entries(guards))
    if (typeof guard === "function") guards[name] = (...given) => answers.get(name) ?? guard(...given);
  return { ...code, guards };
}

export function runCase(
  { machine, answers, deeds, options, script, groupOf }: Case,
  sources: Sources,
  coverage?: Coverage,
): Failure | undefined {
  const transitions: string[] = [];
  let trail: string[] = [];
  let fault: Fault | undefined;
  const stage = new Stage(machine!.id, groupOf);
  const { owner } = stage;
  deeds.watchOwner(owner);
  /** The counts that follow the script's others, since it has not given them. */
  const counts = new Set(machine!.model.inputs.filter(({ form }) => form === "count"));
  const create = () => {
    // No task is run: the script fires its result.
    const created = new Population(machine!, { ...options, host: stage, takeJob: () => {} });
    coverage?.watch(created);
    created.onWarning(({ tick, message }) => transitions.push(`tick ${tick}: ${message}`));
    created.onFault((reported) => (fault = reported));
    const note = (tick: number, taken: Parameters<typeof describeTransition>[0]) => {
      if (transitions.push(`tick ${tick}: ${describeTransition(taken)}`) > MAX_TRANSITIONS_SHOWN) transitions.shift();
    };
    created.onTransition(({ tick, from, to, exited, entered, reason }) => {
      trail.push(...exited.map((state) => `-${state}`), ...entered.map((state) => `+${state}`));
      note(tick, { from, to, reason });
    });
    new Driver(created).onTake((_id, { kind, source }, _receipt, cause) => {
      if (kind === "stay" && cause) note(created.tick, { from: source.name, reason: cause.reason });
    });
    return created;
  };
  let population = create();
  const id = population.spawn();
  trail = [];

  const same = (what: string, expected: unknown, actual: unknown) => {
    if (isDeepStrictEqual(expected, actual)) return;
    throw new Error(`expected ${what} ${JSON.stringify(expected)}, but got ${JSON.stringify(actual)}`);
  };
  /** With no world to keep inputs such as `team(red)` up to date, the script gives them. */
  const give = (given: Record<string, Value>, otherwise: (key: string, value: Value) => void) => {
    const driver = new Driver(population);
    for (const [key, value] of Object.entries(given)) {
      const input = machine!.model.inputs.find(({ variable }) => withoutSpaces(variable.name) === withoutSpaces(key));
      if (input) counts.delete(input);
      if (!input || input.form === "ref") otherwise(key, value);
      else if (input.form !== "team") driver.tune(input.variable, toDatum(input.variable, value));
      else {
        driver.assign(id, input.variable, toDatum(input.variable, value));
        if (value) owner.team = input.names[0];
        else if (owner.team === input.names[0]) owner.team = INERT_ACTOR.team;
      }
    }
  };
  const set = (key: string, value: Value) => {
    const isGuard = Object.hasOwn(machine!.code.guards ?? {}, key);
    if (stage.answer(key, value)) return new Driver(population).wake(id);
    if (!isGuard || Object.hasOwn(machine!.definition.params ?? {}, key)) population.set(id, key, value);
    else if (typeof value === "boolean") answers.set(key, value);
    else throw new Error(`The guard ${quote(key)} is true or false, not ${quote(value)}.`);
  };
  const commands: Record<string, (argument: never) => void> = {
    set: (params: Record<string, Value>) => give(params, set),
    tune: (tuning: Record<string, Value>) => give(tuning, (key, value) => population.tune(key, value)),
    others: (entities: Record<string, StagedEntity | null>) => {
      for (const [ref, values] of Object.entries(entities)) stage.put(Number(ref), values);
      for (const { variable, names } of counts) new Driver(population).tune(variable, stage.count(names[0], names[1]));
    },
    fire: (firings: Firing | Firing[]) => {
      for (const one of [firings].flat()) {
        const calls = typeof one === "string" ? { [one]: null } : one;
        for (const [trigger, fields] of Object.entries(calls)) population.fire(id, trigger, fields ?? undefined);
      }
    },
    goto: (state: string) => population.goto(id, state),
    step: (count: number) => {
      for (let step = 0; step < count; step++) {
        population.step();
        population.physics();
      }
    },
    reload: (wanted: boolean) => {
      if (!wanted) return;
      const saved = JSON.stringify(population.snapshot());
      population = create();
      population.restore(JSON.parse(saved));
    },
    expect: (states: string | string[]) => same("states", [states].flat(), population.states(id)),
    in: (states: string | string[]) => {
      const missing = [states].flat().find((state) => !population.in(id, state));
      if (missing === undefined) return;
      throw new Error(`expected to be in ${quote(missing)}, but got ${JSON.stringify(population.states(id))}`);
    },
    params: (params: Raw) =>
      Object.entries(params).forEach(([key, value]) => same(`${quote(key)} to be`, value, population.get(id, key))),
    trail: (expected: string[]) => same("trail", expected, trail.splice(0)),
    did: (actions: Record<string, unknown[] | number>) => {
      for (const [name, expected] of Object.entries(actions)) {
        if (typeof expected === "number")
          same(`the number of times of ${quote(name)} to be`, expected, deeds.of(name).length);
        else same(`${quote(name)} with`, expected, deeds.of(name));
      }
      deeds.clear();
    },
    faulted: (expected: boolean) => same("faulted to be", expected, fault !== undefined),
  };

  const expectsFault = script.some((line) => line.faulted === true);
  for (const line of script) {
    for (const [command, argument] of Object.entries(line)) {
      try {
        commands[command](argument as never);
        if (fault && !expectsFault) throw new Error(fault.message);
      } catch (error) {
        return { ...sources.locationOf([line, command]), message: (error as Error).message, transitions };
      }
    }
  }
  return undefined;
}

function withoutSpaces(text: string): string {
  return text.replace(/\s/g, "");
}
