import { describeType, isRaw, LIMITS, ownRegionName, quote, type Raw, type Site } from "../../fsm/internal.js";
import { declaredType } from "../../world/internal.js";
import { entriesIn, type Entry, type Sources } from "../source/sources.js";

/*
 * A machine with parts is one whose regions are its own states and then each part:
 *
 *   goblin ─┬─ goblin itself ── idle, chase, dead
 *           └─ poison ───────── healthy, poisoned
 *
 * The host's transitions move into its region, where they neither outrank a part's nor wait for them. Its actions stay
 * with the machine, so that they do not run again when a running instance gains or loses a part.
 */
const MOVED_KEYS = ["states", "regions", "initial", "any", "transitions", "instant"];
const MERGED_KEYS = ["params", "tuning", "triggers", "sync", "saved"];

/** The host with each part as a further region. Undefined if they clash. */
export function withParts(host: Raw, parts: Raw[], sources: Sources): Raw | undefined {
  const merger = new Merger([host, ...parts], sources);
  const own = ownRegionName(String(host.id));
  const regionOf = (name: string, machine: Raw, isKept: (key: string) => boolean): Entry => {
    const kept = entriesIn(machine).filter(([key]) => isKept(key));
    return [name, sources.assemble(kept, [machine]), [machine, "id"]];
  };
  const regions = [
    regionOf(own, host, (key) => MOVED_KEYS.includes(key)),
    ...parts.map((part) => regionOf(part.id as string, part, (key) => key !== "id" && !MERGED_KEYS.includes(key))),
  ];
  const entries: Entry[] = [
    ...entriesIn(host).filter(([key]) => !MOVED_KEYS.includes(key) && !MERGED_KEYS.includes(key)),
    ...merger.declarations(),
    ["regions", sources.assemble(regions, [host]), [host]],
  ];
  merger.checkStates();
  return merger.isBroken ? undefined : sources.assemble(entries, [host]);
}

/** The type of a value as it is declared, in words. Two declarations agree if these are the same. */
export function typeOfDeclared(value: unknown): string {
  return describeType(declaredType("value", value));
}

/** Merges what machines declare, by name. The first to declare a name gives its value. */
class Merger {
  isBroken = false;

  constructor(
    private readonly machines: Raw[],
    private readonly sources: Sources,
  ) {}

  declarations(): Entry[] {
    const { sources } = this;
    const [params, tuning, sync] = ["params", "tuning", "sync"].map((key) => this.declared(key, isRaw, "a map"));
    const triggers = this.declared("triggers", Array.isArray, "a list");
    const saved = this.declared("saved", Array.isArray, "a list") as unknown[][];
    const values = [this.mergeValues(params), this.mergeValues(tuning)];
    for (const [name, , site] of values[1]) {
      const param = values[0].find(([other]) => other === name);
      if (param) this.clash(`${quote(name)} is tuning here, and a param`, site, param[2], "Make it a param in both.");
    }
    const merged: [string, object[], (site: Site) => object][] = [
      ["params", params, (site) => sources.assemble(values[0], site)],
      ["tuning", tuning, (site) => sources.assemble(values[1], site)],
      ["triggers", triggers, (site) => sources.assembleList(this.mergeTriggers(triggers as unknown[][]), site)],
      [
        "saved",
        saved,
        (site) =>
          sources.assembleList(
            saved.flatMap((list) => entriesIn(list)),
            site,
          ),
      ],
      ["sync", sync, (site) => sources.assemble(firstOfEach(sync.flatMap(entriesIn)), site)],
    ];
    return merged.flatMap(([key, [first], build]): Entry[] => (first ? [[key, build([first]), [first]]] : []));
  }

  /** Reports a state that two of the machines have. Two in one machine are left to its own check. */
  checkStates(): void {
    const earlier = new Map<string, Site>();
    for (const machine of this.machines) {
      const states: Entry[] = [[String(machine.id), machine, [machine, "id"]], ...statesIn(machine, 1)];
      for (const [name, , site] of states.filter(([name]) => earlier.has(name))) {
        const remedy =
          "Rename one: a machine and its parts share their names, so that each can test the other's states.";
        this.clash(`The name ${quote(name)} is used here and`, site, earlier.get(name)!, remedy);
      }
      for (const [name, , site] of states) earlier.set(name, site);
    }
  }

  private declared(key: string, isRight: (value: unknown) => boolean, form: string): object[] {
    return this.machines.flatMap((machine) => {
      const value = machine[key];
      if (isRight(value)) return [value as object];
      if (value !== undefined && value !== null)
        this.error([machine, key], `${quote(key)} is ${quote(value)}.`, `Give ${form}.`);
      return [];
    });
  }

  private mergeValues(maps: object[], prefix = ""): Entry[] {
    return firstOfEach(maps.flatMap(entriesIn), (first, [name, value, site]) => {
      const [type, other] = [typeOfDeclared(value), typeOfDeclared(first[1])];
      if (type !== other)
        this.clash(
          `${quote(prefix + name)} is ${type} here, and ${other}`,
          site,
          first[2],
          "Give both one type, or rename one.",
        );
      return first;
    });
  }

  /** A bare name takes the fields or the buffer that another machine gives it. */
  private mergeTriggers(lists: unknown[][]): Entry[] {
    const nameOf = (item: unknown) => String(isRaw(item) ? Object.keys(item)[0] : item);
    const entries = lists.flatMap((list) => list.map((item, index): Entry => [nameOf(item), item, [list, index]]));
    return firstOfEach(entries, (first, later) => {
      const [name, , site] = first;
      const [one, other] = [first, later].map(([, item]) => (isRaw(item) ? item[name] : undefined));
      if (site[0] === later[2][0]) this.error(later[2], `The trigger ${quote(name)} is declared twice.`, "Remove one.");
      if (one === undefined) return other === undefined ? first : later;
      if (isRaw(one) && isRaw(other)) {
        const fields = this.sources.assemble(this.mergeValues([one, other], `${name}.`), site);
        return [name, this.sources.assemble([[name, fields, site]], site), site];
      }
      if (other !== undefined && isRaw(one) !== isRaw(other)) {
        const [here, there] = isRaw(other) ? ["fields", "a buffer"] : ["a buffer", "fields"];
        const remedy = "A trigger cannot have both. Remove the buffer, or rename one.";
        this.clash(`The trigger ${quote(name)} has ${here} here, and ${there}`, later[2], site, remedy);
      }
      return first;
    });
  }

  private clash(message: string, site: Site, other: Site, remedy: string): void {
    const { file, line } = this.sources.locationOf(other) ?? {};
    this.error(site, `${message} in ${file ? `${file}:${line}` : "the machine that includes it"}.`, remedy);
  }

  private error(site: Site, message: string, remedy: string): void {
    this.isBroken = true;
    this.sources.error(this.sources.locationOf(site), message, remedy);
  }
}

function firstOfEach(entries: Entry[], merge = (first: Entry, _later: Entry) => first): Entry[] {
  const merged = new Map<string, Entry>();
  for (const entry of entries) merged.set(entry[0], merged.has(entry[0]) ? merge(merged.get(entry[0])!, entry) : entry);
  return [...merged.values()];
}

function statesIn(state: unknown, depth: number): Entry[] {
  if (!isRaw(state) || depth > LIMITS.depth) return [];
  const children = [state.states, state.regions].filter(isRaw).flatMap(entriesIn);
  return children.flatMap((child) => [child, ...statesIn(child[1], depth + 1)]);
}
