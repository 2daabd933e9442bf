import type { Code, Machine } from "../../fsm/index.js";
import {
  type Call,
  describeType,
  isIdentifier,
  isSameType,
  quote,
  type Raw,
  suggest,
  type Variable,
} from "../../fsm/internal.js";
import { AUDIENCES, worldActions } from "../../world/internal.js";
import type { LoadedKind } from "../room/kinds.js";
import type { Sources } from "../source/sources.js";
import type { GameNames } from "./names.js";

const MATCH_ONLY = ["lock", "unlock", "close", "reset"];
const WITHOUT_BODY = [...MATCH_ONLY, "spawn", "send", "hurt"];
const WITHOUT_MOVEMENT = [
  ...WITHOUT_BODY,
  "respawn",
  "alert",
  "despawn",
  "setTarget",
  "setHome",
  "team",
  "exchange",
  "showTo",
  "travel",
];
const MOVING = Object.keys(worldActions).filter((name) => !WITHOUT_MOVEMENT.includes(name));
/** The fields of a plain shot, each with what a projectile has in its place. */
const LEFT_TO_PROJECTILE = {
  damage: "On touch, let it do { hurt: { to: touch.other, damage } }.",
  effect: "On touch, let it do { hurt: { to: touch.other, damage, effect } }.",
  range: "Let it despawn after a time, or when its homeDistance is past the range.",
};

/** A machine's uses of the world's actions. The game's own code may have taken over a name. */
export function worldCalls({ model }: Machine, code: Code | undefined): Call[] {
  return model.calls.filter(
    ({ name }) => Object.hasOwn(worldActions, name) && !Object.hasOwn(code?.actions ?? {}, name),
  );
}

/** Checks that a kind can do each of its actions, and that whatever they name exists. */
export function checkCalls(kind: LoadedKind, names: GameNames, code: Code | undefined, sources: Sources): void {
  for (const call of worldCalls(kind.machine, code)) new CallCheck(call, kind, names, sources).run();
}

/** Whether a list of actions is the `update` or the `physics` of this state or of one inside it. */
function runsInEveryTick(list: object, state: unknown): boolean {
  const { update, physics, states, regions }: Raw = Object(state);
  const children = [states, regions].flatMap((all) => Object.values(Object(all)));
  return list === update || list === physics || children.some((child) => runsInEveryTick(list, child));
}

class CallCheck {
  private readonly fields: Raw;

  constructor(
    private readonly call: Call,
    private readonly caller: LoadedKind,
    private readonly names: GameNames,
    private readonly sources: Sources,
  ) {
    this.fields = Object(call.argument);
  }

  run(): void {
    const { name, argument } = this.call;
    const { role } = this.caller;
    const { world } = this.names.data;
    if (role === "match" && !WITHOUT_BODY.includes(name))
      this.error(undefined, `The match has no body, so it cannot ${name}.`, "Send a trigger to whoever should.");
    else if (role !== "match" && MATCH_ONLY.includes(name))
      this.error(undefined, `Only the match can ${name}.`, "Send the match a trigger, and let it do that.");
    else if (role === "player" && name === "despawn")
      this.error(undefined, "Only an NPC can despawn.", "Give the player a state in which it is out of the game.");
    else if (role === "npc" && name === "travel")
      this.error(undefined, "Only a player can travel.", "Send the player a trigger, and let it do that.");
    else if (world === "none" && MOVING.includes(name))
      this.sources.warn(this.locationOf(), `With world: none there are no bodies to ${name}.`, "Remove it.");
    else if (name === "follow" && world !== "top")
      this.error(
        undefined,
        "follow needs world: top.",
        "Write that in the room file or, seen from the side, use chase.",
      );
    else if (name === "jump" && world === "top")
      this.error(undefined, "With world: top there is no jump.", "For a dash, use velocity.");
    else if (name === "slow" || name === "stun") this.checkRenewed();
    else if (name === "drop" && world === "top")
      this.error(undefined, "With world: top there are no platforms to drop through.", "Remove it.");
    else if (name === "strike") this.checkAngle();
    else if (name === "hurt") this.checkHurt();
    else if (name === "team") this.checkTeam(argument as string);
    else if (name === "showTo" && !AUDIENCES.includes(argument as string))
      this.error(undefined, `showTo takes allies or everyone, not ${quote(argument)}.`, suggest(argument, AUDIENCES));
    else if (name === "exchange") this.checkExchange();
    else if (name === "travel") this.checkTravel();
    else if (name === "teleport") this.checkPlace(argument);
    else if (name === "moveTo") this.checkMoveTo();
    else if (name === "velocity") this.checkVelocity();
    else if (name === "spawn") this.checkSpawn();
    else if (name === "send") this.checkSend();
    if (name === "shoot" && role !== "match") this.checkShoot();
  }

  private checkRenewed(): void {
    const { name, site } = this.call;
    if (!runsInEveryTick(site[0], this.caller.machine.definition))
      this.error(
        undefined,
        `Here ${name} would last for one tick.`,
        "Move it to the state's update, and it lasts as long as the state.",
      );
  }

  /** Whether an argument is a name. One that was meant as an expression gets that expression's own error. */
  private isName(written: unknown, isKnown: boolean, key?: string): written is string {
    const mistake = this.call.mistakes.get(written as string);
    if (!mistake) return false;
    if (isKnown || !/[.([']/.test(written as string) || isIdentifier(written as string)) return true;
    this.error(key, mistake.message, mistake.remedy);
    return false;
  }

  private checkTeam(name: string): void {
    if (this.isName(name, this.names.teams.includes(name))) this.names.checkTeam(name, this.locationOf());
  }

  /** Which map or object an expression gives is known only as it runs. */
  private checkTravel(): void {
    const { map, at } = this.fields as Record<string, string>;
    const { maps } = this.names;
    const isNamed = this.isName(map, maps.has(map), "map");
    if (isNamed && !maps.has(map))
      return this.error("map", `Unknown map ${quote(map)}.`, suggest(map, maps.keys(), "List it under maps."));
    const { places, knowsPlaces } = isNamed ? this.names.on([map]) : this.names;
    if (!this.isName(at, places.has(at), "at") || places.has(at) || !knowsPlaces) return;
    const message = `${isNamed ? `The map ${quote(map)} has no` : "No map has an"} object ${quote(at)}.`;
    this.error("at", message, suggest(at, places, "Give an object of that map the name."));
  }

  private checkExchange(): void {
    if (this.fields.give === undefined && this.fields.take === undefined)
      this.error(undefined, "This exchange moves nothing.", "Add give or take, such as give: { gold: 10 }.");
  }

  private checkAngle(): void {
    const angle = this.fields.angle as string;
    if (angle === "toTarget" || !this.isName(angle, false, "angle")) return;
    const remedy =
      angle === "aim"
        ? "To use this sense, declare it under params."
        : suggest(angle, ["toTarget", ...this.caller.machine.model.params.keys()]);
    this.error("angle", `An angle is an expression or toTarget, and ${quote(angle)} is neither.`, remedy);
  }

  private checkMoveTo(): void {
    const { x, y, place, speed } = this.fields;
    const axes = [x, y].filter((axis) => axis !== undefined).length;
    if (typeof speed === "number" && speed <= 0)
      this.error(
        "speed",
        `moveTo needs a speed above 0, and not ${speed}.`,
        "Give pixels a second. To stand, use stop.",
      );
    if (place !== undefined && axes > 0)
      this.error("place", "moveTo takes x and y, or else a place.", "Remove one or the other.");
    else if (place !== undefined) this.checkPlace(place, "place");
    else if (axes === 0) this.error(undefined, "moveTo has nowhere to go.", "Give x and y, or a place.");
    else if (axes === 1 && this.names.data.world === "top")
      this.error(undefined, "With world: top moveTo needs both x and y.", `Add ${x === undefined ? "x" : "y"}.`);
  }

  private checkVelocity(): void {
    const given = Object.keys(this.fields).sort().join();
    if (!["x", "y", "x,y", "angle,speed"].includes(given))
      this.error(undefined, "velocity takes x, y or both; or else angle and speed.", "Give one of those sets.");
  }

  private checkSpawn(): void {
    const { at, x, y } = this.fields;
    const axes = [x, y].filter((axis) => axis !== undefined).length;
    if (at !== undefined && axes > 0)
      this.error("at", "spawn takes x and y, or else at.", "For an offset from at, write dx and dy.");
    else if (at !== undefined) this.checkPlace(at, "at");
    else if (axes === 1)
      this.error(undefined, "A point to spawn at needs both x and y.", "Add the other. For an offset, write dx or dy.");
    else if (axes === 0 && this.caller.role === "match" && this.names.data.world !== "none") {
      const remedy = "Add at, with an object of the map or a ref, or else x and y.";
      this.error(undefined, "The match has no body to spawn beside.", remedy);
    }
    this.checkKind();
  }

  private checkShoot(): void {
    const { fields } = this;
    this.checkAngle();
    if (fields.kind === undefined) {
      for (const key of ["damage", "range"].filter((key) => fields[key] === undefined))
        this.error(undefined, `${quote(key)} needs a number.`, `Write { ${key}: <number> }, or give shoot a kind.`);
      if (fields.params !== undefined)
        this.error("params", "Only a shot with a kind has params.", "Add kind, or remove them.");
      return;
    }
    for (const [key, remedy] of Object.entries(LEFT_TO_PROJECTILE))
      if (fields[key] !== undefined) this.error(key, `A shot with a kind has no ${key}: its machine decides.`, remedy);
    const shot = this.checkKind();
    if (!shot?.machine.model.triggers.has("touch") || this.caller.role !== "player") return;
    if (!this.names.data.kinds.some(({ name, touches }) => name === shot.name && touches))
      this.sources.warn(
        this.locationOf("kind"),
        `${quote(shot.name)} touches only players, on any team.`,
        "Give it touches: [enemies] in the room file.",
      );
  }

  private checkHurt(): void {
    const { to } = this.fields;
    if (to === "match") return this.error("to", "The match has no body to hurt.", "Send it a trigger.");
    if (this.receivers()?.every(({ machine }) => !machine.model.params.has("hp")))
      this.sources.warn(this.locationOf("to"), `Nothing that ${quote(to)} reaches has hp.`, "Declare hp under params.");
  }

  /** Checks the `kind` and `params` of a newcomer. Returns its kind, if that is known at load. */
  private checkKind(): LoadedKind | undefined {
    const { kind, params } = this.fields;
    const isNpc = ({ role }: LoadedKind) => role === "npc";
    const spawned = this.names.bodiesNamed(kind as string).find(isNpc);
    // Which kind an expression gives is known only as it runs.
    if (!this.isName(kind, spawned !== undefined, "kind")) return undefined;
    if (!spawned) {
      const remedy = suggest(
        kind,
        this.names.bodies.filter(isNpc).map(({ name }) => name),
        "List it under npcs in the room file.",
      );
      return this.error("kind", `Unknown kind of NPC ${quote(kind)}.`, remedy);
    }
    const declared = [...spawned.machine.model.params].filter(([, { isField, isInput }]) => !isField && !isInput);
    this.checkValues(params, [new Map(declared)], `${quote(kind)} has no param`, "Declare it under params.");
    return spawned;
  }

  private checkSend(): void {
    const { to, trigger } = this.fields as { to: unknown; trigger: string };
    const receivers = this.receivers();
    if (!receivers) return;
    const declaredTriggers = this.names.triggersOf(receivers, trigger);
    if (declaredTriggers.length === 0) {
      const remedy = suggest(
        trigger,
        new Set(receivers.flatMap(({ machine }) => [...machine.model.triggers.keys()])),
        "Declare it where it should be heard.",
      );
      return this.error("trigger", `Nothing that ${quote(to)} reaches has the trigger ${quote(trigger)}.`, remedy);
    }
    const declared = declaredTriggers.map(({ fields }) => fields).filter((fields) => fields !== undefined);
    this.checkValues(this.fields.with, declared, `${quote(trigger)} has no field`, "Declare it with the trigger.");
  }

  /** The kinds that a send can reach. Undefined if its `to` is wrong. */
  private receivers(): LoadedKind[] | undefined {
    const { names } = this;
    const to = this.fields.to as string;
    if (this.clashes(to, "to")) return undefined;
    if (!this.isName(to, names.meaningsOf(to).length > 0, "to")) return names.bodies;
    if (["allies", "enemies"].includes(to) && names.meaningsOf(to).length === 0) {
      const isMatch = this.caller.role === "match";
      return isMatch ? this.error("to", `The match has no ${to}.`, "Name a team.") : names.bodies;
    }
    if (to === "match") {
      const remedy = "Name its machine in the room file, as match: match.yaml.";
      return names.matches.length > 0 ? names.matches : this.error("to", "This game has no match.", remedy);
    }
    const found = [...names.membersOf(to), ...names.npcsNamed(to)];
    if (found.length > 0) return found;
    if (!names.knowsPlaces) return names.bodies;
    if (names.places.has(to))
      return this.error("to", `The map's ${quote(to)} is no NPC.`, "Give that object a kind of NPC as its class.");
    const known = ["match", ...names.groups, ...names.places, ...this.caller.machine.model.params.keys()];
    return this.error("to", `${quote(to)} is no group, object of the map or ref.`, suggest(to, known));
  }

  private checkPlace(written: unknown, key?: string): void {
    const name = written as string;
    const { places, knowsPlaces } = this.names;
    if (this.clashes(name, key) || places.has(name) || !this.isName(name, false, key) || !knowsPlaces) return;
    const known = places.size > 0 ? [...places, ...this.caller.machine.model.params.keys()] : [];
    const remedy = suggest(name, known, "Give an object of the map that name.");
    this.error(key, `${quote(name)} is no object of the map or ref.`, remedy);
  }

  private clashes(name: string, key?: string): boolean {
    const { params, tuning } = this.caller.machine.model;
    const own = params.has(name) ? ["a param"] : tuning.has(name) ? ["a tuning value"] : [];
    if (name === "self" && own.length === 0) own.push("the machine's own ref");
    const meanings = [...own, ...this.names.meaningsOf(name)];
    if (meanings.length > 1) this.names.reportClash(name, meanings, this.locationOf(key));
    return meanings.length > 1;
  }

  /** Each value must be declared in at least one table, and have the right type in every table that declares it. */
  private checkValues(values: unknown, tables: Map<string, Variable>[], missing: string, remedy: string): void {
    for (const [name, value] of Object.entries(values ?? {})) {
      const location = this.sources.locationOf([values!, name]) ?? this.locationOf();
      const declared = tables.flatMap((table) => table.get(name) ?? []);
      const type = this.call.types.get(name)!;
      const other = declared.find((variable) => !isSameType(variable.type, type));
      if (declared.length === 0) {
        const known = new Set(tables.flatMap((table) => [...table.keys()]));
        this.sources.error(location, `${missing} ${quote(name)}.`, suggest(name, known, remedy));
      } else if (other) {
        const [wanted, given] = [other.type, type].map((one) =>
          one.kind === "boolean" ? "a boolean" : describeType(one),
        );
        this.sources.error(
          location,
          `${quote(name)} is ${wanted}, but ${quote(value)} is ${given}.`,
          `Give ${wanted}.`,
        );
      }
    }
  }

  private locationOf(key?: string) {
    return (
      (key === undefined ? undefined : this.sources.locationOf([this.fields, key])) ??
      this.sources.locationOf(this.call.site)
    );
  }

  private error(key: string | undefined, message: string, remedy: string): undefined {
    return this.sources.error(this.locationOf(key), message, remedy);
  }
}
