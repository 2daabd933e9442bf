import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { DefinitionError, type Machine, type MachineDefinition } from "../../fsm/index.js";
import { type Node, quote, suggest } from "../../fsm/internal.js";
import type { Rules } from "../../world/index.js";
import { defineWorldMachine, kindsOf, outlineGame } from "../../world/internal.js";
import { readDocument } from "../source/document.js";
import type { SourceLocation, Sources } from "../source/sources.js";
import { validate } from "../source/validate.js";

export const EXPLORE_FILE = "explore.yaml";
const USUAL_PLAYERS = { least: 1, most: 3 };
const USUAL_ESCAPE_STEPS = 200_000;
const PLAYERS = /^(\d+)(?:\s*\.\.\s*(\d+))?$/;
const REMEDY = "See docs/explore.md.";

const condition = z.union([z.string(), z.boolean()], "expected a condition, such as in(match.victory)");
const named = <T extends z.ZodType>(value: T, about: string) => z.record(z.string(), value).nullish().describe(about);
const section = z.strictObject({
  players: z
    .union([z.number(), z.string()], "expected a number, or a range such as 2..4")
    .optional()
    .describe("How many play: a number, or a range such as 2..4."),
  always: named(condition, "By name, conditions that must hold after every tick."),
  reach: named(condition, "By name, conditions that some way of playing must make true."),
  neverStuck: named(
    z.strictObject({
      from: condition.describe("Wherever this holds,"),
      to: condition.describe("some way of playing must make this true."),
      steps: z.int().min(1).default(USUAL_ESCAPE_STEPS).describe("How many steps are searched for that way."),
    }),
    "By name, where there must always be a way on.",
  ),
});
export const exploreFile = section.extend({
  maps: named(section, "By map, the rules for --map. They add to `always`, and replace the rest."),
});
type Section = z.output<typeof section>;

/** A rule of explore.yaml. */
export interface Rule {
  name: string;
  location: SourceLocation | undefined;
  condition: Node;
}

/** What is to be looked for on one map. */
export interface Plan {
  players: { least: number; most: number };
  always: Rule[];
  reach: Rule[];
  /** `condition` is the rule's `to`. */
  neverStuck: (Rule & { from: Node; steps: number })[];
  /** It has all the conditions, with the names of the match's values and states. It never runs. */
  machine: Machine;
}

/**
 * The plan for each of a game's maps, by name. The file need not exist. With no game, as when that has errors, only the
 * form of the file is checked.
 */
export function readPlans(folder: string, game: Rules | undefined, sources: Sources): Map<string, Plan> {
  const file = join(folder, EXPLORE_FILE);
  const raw = existsSync(file) ? readDocument(file, sources) : {};
  const at = (path: PropertyKey[]) => sources.locationAtPath(Object(raw), path) ?? { file, line: 1 };
  const written = raw === undefined ? undefined : validate(exploreFile, raw, at, sources, REMEDY);
  const plans = new Map<string, Plan>();
  if (!written || !game?.maps) return plans;

  const names = [...game.maps.keys()];
  for (const name of Object.keys(written.maps ?? {}).filter((name) => !names.includes(name)))
    sources.error(at(["maps", name]), `The game has no map ${quote(name)}.`, suggest(name, names));
  for (const [name, { rules }] of game.maps) {
    const { players, always } = written;
    const parts: Part[] = [
      { section: name === names[0] ? written : { players, always }, at: (...path) => at(path) },
      { section: written.maps?.[name] ?? {}, at: (...path) => at(["maps", name, ...path]) },
    ];
    const plan = planOf(parts, { ...rules, maps: game.maps }, sources);
    if (plan) plans.set(name, plan);
  }
  return plans;
}

interface Part {
  section: Section;
  at(...path: string[]): SourceLocation;
}

function planOf(parts: Part[], rules: Rules, sources: Sources): Plan | undefined {
  const conditions: Written[] = [];
  const add = (text: string | boolean, location: SourceLocation) => conditions.push({ text: `${text}`, location }) - 1;
  const listed = (key: "always" | "reach") =>
    parts.flatMap(({ section, at }) =>
      Object.entries(section[key] ?? {}).map(([name, text]) => {
        return { name, location: at(key, name), index: add(text, at(key, name)) };
      }),
    );
  const [always, reach] = [listed("always"), listed("reach")];
  const neverStuck = parts.flatMap(({ section, at }) =>
    Object.entries(section.neverStuck ?? {}).map(([name, { from, to, steps }]) => {
      const [start, index] = [add(from, at("neverStuck", name, "from")), add(to, at("neverStuck", name, "to"))];
      return { name, location: at("neverStuck", name), steps, start, index };
    }),
  );
  const players = playersOf(parts, rules.data.maxPlayers, sources);
  const machine = compile(conditions, rules, sources);
  if (!machine || !players) return undefined;

  const nodes = machine.model.states[0].any.map(({ condition }) => condition!.node!);
  const ruleOf = ({ name, location, index }: (typeof always)[number]) => ({ name, location, condition: nodes[index] });
  return {
    players,
    always: always.map(ruleOf),
    reach: reach.map(ruleOf),
    neverStuck: neverStuck.map((rule) => ({ ...ruleOf(rule), from: nodes[rule.start], steps: rule.steps })),
    machine,
  };
}

function playersOf(parts: Part[], maxPlayers: number, sources: Sources): Plan["players"] | undefined {
  const part = parts.findLast(({ section }) => section.players !== undefined);
  if (!part) return { ...USUAL_PLAYERS, most: Math.min(USUAL_PLAYERS.most, maxPlayers) };
  const { players } = part.section;
  const [, first, last = first] = PLAYERS.exec(String(players)) ?? [];
  const [least, most] = [Number(first), Number(last)];
  const refuse = (cause: string, remedy: string) =>
    sources.error(part.at("players"), `players is ${quote(players)}${cause}.`, remedy);
  if (!(least >= 1 && least <= most))
    return refuse("", "Write a whole number above 0, or a rising range such as 2..4.");
  if (most > maxPlayers) return refuse(`, and a room holds ${maxPlayers}`, "Lower it, or raise maxPlayers.");
  return { least, most };
}

interface Written {
  text: string;
  location: SourceLocation;
}

/** Each condition becomes a transition of a machine that has the match's names. */
function compile(conditions: Written[], { data, machines, maps }: Rules, sources: Sources): Machine | undefined {
  const match = machines[kindsOf(data, "match").at(0)?.[0] ?? -1] as Machine | undefined;
  const names = match ? match.model.states.slice(1).map(({ name }) => name) : [];
  const states = names.length > 0 ? names : ["exploring"];
  const any = conditions.map(({ text }) => ({ when: text, to: states[0] }));
  const locationOf = (site?: readonly unknown[]) => conditions[any.indexOf(site?.[0] as never)]?.location;
  const { id = "match", params = {}, tuning = {} } = match?.definition ?? {};
  const definition = { id, params, tuning, any, states: Object.fromEntries(states.map((name) => [name, {}])) };
  const outline = outlineGame(data);
  try {
    const machine = defineWorldMachine(definition as MachineDefinition, {}, outline);
    const known = { group: ["players", ...outline.kinds.groups], state: outline.kinds.states };
    for (const { form, names, site } of machine.model.inputs) {
      if (form === "team") sources.error(locationOf(site), "Here there is no own team.", 'Write p.team == "red".');
      if (form !== "count") continue;
      names.forEach((name, index) => {
        const what = index === 0 ? "group" : "state";
        if (!known[what].includes(name))
          sources.error(locationOf(site), `Unknown ${what} ${quote(name)}.`, suggest(name, known[what]));
      });
    }
    const places = placesOn(maps!);
    for (const { name, names, site } of machine.model.queries) {
      const [place] = name === "near" ? [] : names;
      if (place !== undefined && places?.includes(place) === false)
        sources.error(locationOf(site), `${quote(place)} is no object of a map.`, suggest(place, places));
    }
    return machine;
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    for (const { severity, site, message, remedy } of error.problems)
      if (severity === "error") sources.error(locationOf(site) ?? conditions[0]?.location, message, forRules(remedy));
    return undefined;
  }
}

/** Undefined if a map is generated, since that may have any name. */
function placesOn(maps: NonNullable<Rules["maps"]>): string[] | undefined {
  if ([...maps.values()].some(({ generate }) => generate)) return undefined;
  return [...new Set([...maps.values()].flatMap(({ rules }) => rules.data.places?.map(({ name }) => name) ?? []))];
}

/** A machine is told to declare an unknown param, but this file has no params. */
function forRules(remedy: string): string {
  return remedy.replace(
    "Declare it under params.",
    "A bare name is the match's. Read a player's as in sum(players, p => p.gold).",
  );
}
