import { type Datum, isEqual, isSameType } from "../../fsm/internal.js";
import { NONE } from "../entities/body.js";
import { Entity } from "../entities/entity.js";
import type { Pool } from "../entities/pool.js";
import { RefMap } from "../entities/refs.js";
import type { Attribute } from "./attributes.js";

export interface Column {
  attribute: Attribute;
  /** By entry. Undefined for a kind that has no such param. */
  values: (Datum | undefined)[];
}

/** Hears what `Census.update` finds. */
export interface CensusListener {
  onChange(ref: number, column: Column): void;
  /** Each is called while the entry has its team. A change of team is a leaving and then a joining. */
  onJoin(entry: number): void;
  onLeave(entry: number): void;
}

/**
 * A copy of all players and NPCs, with only those params and states that some machine reads of others. It stays as it
 * is until `update`, which goes through those that have changed.
 */
export class Census {
  size = 0;
  /** By entry. The ref of an entry that is free is 0. */
  readonly refs: number[] = [];
  readonly pools: Pool[] = [];
  readonly ids: number[] = [];
  readonly teams: number[] = [];
  /** By the index of their attributes. */
  readonly byAttribute: (Column | undefined)[] = [];
  private readonly columns: Column[];
  private readonly entries = new RefMap();
  private readonly free: number[] = [];
  private readonly changed: number[] = [];
  private readonly isChanged: boolean[] = [];
  private readonly newcomers = new Map<number, [pool: Pool, id: number]>();

  constructor(
    attributes: Attribute[],
    private readonly listener: CensusListener,
  ) {
    this.columns = attributes.map((attribute) => ({ attribute, values: [] }));
    for (const column of this.columns) this.byAttribute[column.attribute.index] = column;
  }

  /** NONE if nobody has this ref. */
  entryOf(ref: number): number {
    return this.entries.get(ref);
  }

  /** Call when an entity has come, gone or changed. */
  note(pool: Pool, id: number): void {
    const ref = pool.refOf(id);
    const entry = this.entries.get(ref);
    if (entry === NONE) this.newcomers.set(ref, [pool, id]);
    else if (!this.isChanged[entry]) {
      this.isChanged[entry] = true;
      this.changed.push(entry);
    }
  }

  update(): void {
    const { changed, newcomers } = this;
    for (const entry of changed) {
      this.isChanged[entry] = false;
      if (exists(this.pools[entry], this.ids[entry], this.refs[entry])) this.reread(entry);
      else this.remove(entry);
    }
    changed.length = 0;
    if (newcomers.size === 0) return;
    for (const [ref, [pool, id]] of newcomers) if (exists(pool, id, ref)) this.add(pool, id);
    newcomers.clear();
  }

  add(pool: Pool, id: number): void {
    const entry = this.free.pop() ?? this.refs.length;
    this.refs[entry] = pool.refOf(id);
    this.pools[entry] = pool;
    this.ids[entry] = id;
    this.teams[entry] = pool.teams.of(id);
    this.isChanged[entry] = false;
    for (const { attribute, values } of this.columns) values[entry] = read(attribute, pool, id);
    this.entries.set(this.refs[entry], entry);
    this.size++;
    this.listener.onJoin(entry);
  }

  private reread(entry: number): void {
    const [pool, id] = [this.pools[entry], this.ids[entry]];
    for (const column of this.columns) {
      const [old, value] = [column.values[entry], read(column.attribute, pool, id)];
      if (old === value || (old !== undefined && value !== undefined && isEqual(old, value))) continue;
      column.values[entry] = value;
      this.listener.onChange(this.refs[entry], column);
    }
    if (this.teams[entry] === pool.teams.of(id)) return;
    this.listener.onLeave(entry);
    this.teams[entry] = pool.teams.of(id);
    this.listener.onJoin(entry);
  }

  private remove(entry: number): void {
    this.listener.onLeave(entry);
    this.entries.delete(this.refs[entry]);
    this.refs[entry] = 0;
    for (const { values } of this.columns) values[entry] = 0;
    this.free.push(entry);
    this.size--;
  }
}

function exists(pool: Pool, id: number, ref: number): boolean {
  return pool.population.has(id) && pool.refOf(id) === ref;
}

/** A kind that lacks a state is not in it. */
function read({ source, name, type }: Attribute, pool: Pool, id: number): Datum | undefined {
  const { params, statesByName } = pool.population.machine.model;
  if (source === "status") return name === "hidden" ? pool.body(id).hidden : Number(pool.isConnected);
  if (source === "state") {
    const state = statesByName.get(name);
    return state && pool.driver.isActive(id, state) ? 1 : 0;
  }
  const param = params.get(name);
  if (!param || !isSameType(param.type, type)) return undefined;
  return pool.lazySense(param) ? Number(new Entity(pool, id).param(name)) : pool.driver.datumOf(id, param);
}
