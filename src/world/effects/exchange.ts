import { type DataMap, type Datum, keyFromText, type Variable } from "../../fsm/internal.js";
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
  for (const [path, amount] of net) {
    const [, name, key] = /^([^.]*)(?:\.(.*))?$/s.exec(path)!;
    const param = params.get(name);
    if (!param || param.isInput || (name !== "hp" && Object.hasOwn(SENSES, name))) return undefined;
    const value = changed(param, values.get(param) ?? pool.driver.datumOf(id, param), key, sign * amount);
    if (value === undefined) return undefined;
    values.set(param, value);
  }
  const isTooLarge = ([param, value]: [Variable, Datum]) =>
    param.type.kind === "map" &&
    (value as DataMap).keys.length > Math.max(param.type.max, (pool.driver.datumOf(id, param) as DataMap).keys.length);
  return [...values].some(isTooLarge) ? undefined : values;
}

function changed({ type }: Variable, whole: Datum, text: string | undefined, change: number): Datum | undefined {
  if (text === undefined) return type.kind === "number" ? sumOf(whole as number, change) : undefined;
  const key = type.kind === "map" && type.of.kind === "number" ? keyFromText(type, text) : undefined;
  if (key === undefined) return undefined;
  const sum = sumOf(((whole as DataMap).get(key) as number | undefined) ?? 0, change);
  return sum === undefined ? undefined : (whole as DataMap).with(key, sum === 0 ? undefined : sum);
}

/** An endless stock stays so. Any other sum must be exact enough to show the change, or something would be made or lost. */
function sumOf(held: number, change: number): number | undefined {
  if (held === Infinity || change === 0) return held;
  const sum = withoutError(held + change) + 0;
  const isExact = Math.abs(sum - held - change) <= Math.abs(change) * 1e-6;
  return isExact && sum <= Number.MAX_SAFE_INTEGER && (sum >= 0 || change > 0) ? sum : undefined;
}
