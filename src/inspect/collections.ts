import { isDeepStrictEqual } from "node:util";
import { crc32 } from "node:zlib";
import type { Machine, Value } from "../fsm/index.js";
import { formatValue, keyFromText, type ListType, type MapType, quote } from "../fsm/internal.js";
import { type AdminRequest, type Entries, type EntryEdit, type Field } from "../protocol/internal.js";
import { type Holder, type Referent, refsIn } from "../protocol/internal.js";
import type { Edit, Refs, Subject } from "./subject.js";

/* Lists and maps may be long. So an inspection has only a summary, and they are read by the page and edited by the entry. */

export interface Collection {
  machine: Machine;
  name: string;
  type: ListType | MapType;
  value: Value;
}

export function summarize(collection: Collection, refs: Refs | undefined): Field {
  const { machine, name, type, value } = collection;
  const refSlots = [...(refs?.slotsOf(machine) ?? [])]
    .filter((slot) => slot.startsWith(`${name}[`) || slot.startsWith(`${name}{`))
    .map((slot) => slot.slice(name.length));
  const version = crc32(JSON.stringify([value, referentsIn(value, collection, refs)]));
  return [name, formatValue(value), { collection: { type, size: Object.keys(value).length, version, refSlots } }];
}

/** An entry fits the filter by its key, its value, or the name of an entity that it refers to. */
export function readEntries(subject: Subject, request: Extract<AdminRequest, { op: "entries" }>): Entries {
  const collection = find(subject, request.of);
  const filter = request.filter.trim().toLowerCase();
  const referentsOf = (rows: Entries["rows"]) =>
    referentsIn(Object.fromEntries(rows) as Value, collection, subject.refs);
  const fits = ([key, value]: [string, Value]) => {
    const names = referentsOf([[key, value]]).map(({ entity, title }) => title ?? entity ?? "");
    return [key, ...(typeof value === "object" ? Object.values(value) : [value]), ...names].some((part) =>
      String(part).toLowerCase().includes(filter),
    );
  };
  const all = entriesOf(collection);
  const fitting = filter ? all.filter(fits) : all;
  const lastPage = Math.max(0, Math.ceil(fitting.length / request.limit) - 1);
  const offset = Math.min(request.offset, lastPage * request.limit);
  const rows = fitting.slice(offset, offset + request.limit);
  return { count: fitting.length, offset, rows, referents: referentsOf(rows) };
}

/** The same change, as an edit of the whole value. */
export function wholeEdit(subject: Subject, edit: EntryEdit): Edit {
  const { of } = edit;
  const collection = find(subject, of);
  const value =
    collection.type.kind === "list" ? editList(collection, edit) : editMap(collection, collection.type, edit);
  return "entity" in of ? { op: "set", entity: of.entity, param: of.name, value } : { op: "tune", ...of, value };
}

function editList({ name, value: list }: Collection, { key, value, was }: EntryEdit): Value {
  const elements = list as Value[];
  const added = value === undefined ? [] : [value];
  if (key === undefined) return [...elements, ...added] as Value;
  if (!/^\d+$/.test(key) || was === undefined || !isDeepStrictEqual(elements[Number(key)], was))
    throw new Error(`${quote(name)} has changed at ${key} since it was shown. Pause the room to edit it.`);
  return elements.toSpliced(Number(key), 1, ...added) as Value;
}

function editMap({ name, value: map }: Collection, type: MapType, { key = "", value }: EntryEdit): Value {
  const known = keyFromText(type, key);
  if (known === undefined) throw new TypeError(`The keys of ${quote(name)} are numbers, not ${quote(key)}.`);
  const others = Object.entries(map).filter(([other]) => other !== String(known));
  return Object.fromEntries(value === undefined ? others : [...others, [known, value]]);
}

/** In the machine's order, which an object does not keep for keys that look like numbers. */
function entriesOf({ type, value }: Collection): Entries["rows"] {
  const entries = Object.entries(value);
  if (type.kind === "list") return entries;
  return entries.sort(([a], [b]) => (type.key.kind === "number" ? Number(a) - Number(b) : a < b ? -1 : 1));
}

function referentsIn(value: Value, { machine, name }: Collection, refs: Refs | undefined): Referent[] {
  if (!refs) return [];
  const slots = refs.slotsOf(machine);
  return refsIn(value, name, (slot) => slots.has(slot)).map((ref) => refs.referent(ref));
}

function find(subject: Subject, holder: Holder): Collection {
  const { name } = holder;
  const instance = "entity" in holder ? subject.find(holder.entity) : undefined;
  instance?.release?.();
  const population = "kind" in holder ? subject.kinds().get(holder.kind)?.[0].population : instance?.population;
  if (!population) throw new Error(`There is no such ${"kind" in holder ? "kind" : "entity"}.`);
  const { machine } = population;
  const type = machine.model[instance ? "params" : "tuning"].get(name)?.type;
  if (type?.kind !== "list" && type?.kind !== "map") throw new Error(`${quote(name)} is no list or map.`);
  const value = instance ? instance.params().find(([param]) => param === name)![1] : population.tuning(name);
  return { machine, name, type, value };
}
