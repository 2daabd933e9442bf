import { DataMap, type Datum, keyFromText, type MapType, type Variable } from "../../fsm/internal.js";
import { SENSES } from "../behaviour/senses.js";
import { withoutError } from "../combat/health.js";
import type { Entity } from "../entities/entity.js";
import type { Amounts, ExchangeEffect } from "./effects.js";

/** Moves the amounts between two entities wholly or not at all, and tells both. Either may have gone. */
export function exchange(effect: ExchangeEffect, doer: Entity | undefined, other: Entity | undefined): void {
  const sides = [doer, other].filter((side) => side?.pool.driver.isLive(side.id)) as Entity[];
  const net = sides.length === 2 && effect.doer !== effect.other ? netOf(effect) : undefined;
  const results = net && [resultFor(doer!, net, 1), resultFor(other!, net, -1)];
  const ok = results !== undefined && !results.includes(undefined);
  if (ok) {
    sides.forEach(({ pool, id }, index) => {
      for (const [param, value] of results[index]!) pool.driver.assign(id, param, value);
    });
  }
  for (const { pool, id, ref } of effect.doer === effect.other ? sides.slice(0, 1) : sides) {
    pool.fire(id, "exchanged", { other: ref === effect.doer ? effect.other : effect.doer, ok });
    pool.report(id, "affected");
  }
}

/** By path, what the doer gains. Undefined if an amount is negative or not finite. */
function netOf({ give, take }: ExchangeEffect): Map<string, number> | undefined {
  if (![...give, ...take].every(([, amount]) => amount >= 0 && amount <= Number.MAX_SAFE_INTEGER)) return undefined;
  const net = new Map<string, number>();
  const count = (amounts: Amounts, sign: number) => {
    for (const [path, amount] of amounts) net.set(path, withoutError((net.get(path) ?? 0) + sign * amount));
  };
  count(give, -1);
  count(take, 1);
  return net;
}

/** One side's new values. Undefined if it lacks a param, or a value would go below 0 or past its limit. */
function resultFor({ pool, id }: Entity, net: Map<string, number>, sign: number): Map<Variable, Datum> | undefined {
  const { params } = pool.population.machine.model;
  const values = new Map<Variable, Datum>();
  // Each map is rebuilt once, however many of its keys change.
  const maps = new Map<Variable, Map<number | string, number>>();
  for (const [path, amount] of net) {
    const [, name, text] = /^([^.]*)(?:\.(.*))?$/s.exec(path)!;
    const param = params.get(name);
    if (!param || param.isInput || (name !== "hp" && Object.hasOwn(SENSES, name))) return undefined;
    const { type } = param;
    const held = pool.driver.datumOf(id, param);
    if (text === undefined) {
      const sum = type.kind === "number" ? sumOf(held as number, sign * amount) : undefined;
      if (sum === undefined) return undefined;
      values.set(param, sum);
      continue;
    }
    const key = type.kind === "map" && type.of.kind === "number" ? keyFromText(type, text) : undefined;
    if (key === undefined) return undefined;
    const entries = maps.get(param) ?? entriesOf(held as DataMap);
    const sum = sumOf(entries.get(key) ?? 0, sign * amount);
    if (sum === undefined) return undefined;
    maps.set(param, entries.set(key, sum));
  }
  for (const [param, entries] of maps) {
    const [old, map] = [pool.driver.datumOf(id, param) as DataMap, DataMap.from([...entries], 0)];
    if (map.keys.length > Math.max((param.type as MapType).max, old.keys.length)) return undefined;
    values.set(param, map);
  }
  return values;
}

function entriesOf({ keys, values }: DataMap): Map<number | string, number> {
  return new Map(keys.map((key, index) => [key, values[index] as number]));
}

/** An endless stock stays so. Any other sum must be exact enough to show the change, or something would be made or lost. */
function sumOf(held: number, change: number): number | undefined {
  if (held === Infinity || change === 0) return held;
  const sum = withoutError(held + change) + 0;
  const isExact = Math.abs(sum - held - change) <= Math.abs(change) * 1e-6;
  return isExact && sum <= Number.MAX_SAFE_INTEGER && (sum >= 0 || change > 0) ? sum : undefined;
}
