import type { Result } from "./measure.js";
import { figure } from "./table.js";

export interface Budgets {
  budgetP99?: number;
  budgetBytes?: number;
  budgetDropped?: number;
}

/** A sentence for each budget that a run missed, and for its errors. */
export function missedBudgets(result: Result, { budgetP99, budgetBytes, budgetDropped }: Budgets): string[] {
  const { npcs, server, bytesPerClient, errors } = result;
  const budgets = [
    ["the p99 tick, in ms,", server?.tickMs?.p99, budgetP99],
    ["bytes a second a client", bytesPerClient, budgetBytes],
    ["dropped ticks", server?.droppedTicks, budgetDropped],
  ] as const;
  const at = npcs === undefined ? "" : ` at ${figure(npcs)} NPCs`;
  const missed = budgets.flatMap(([name, actual, budget]) => {
    if (budget === undefined) return [];
    if (actual === undefined)
      return [`Budget not checked${at}: the server gave no figure for ${name.replace(/,$/, "")}.`];
    return actual > budget ? [`Budget missed${at}: ${name} came to ${Number(actual.toFixed(2))}, over ${budget}.`] : [];
  });
  return errors.length + (server?.faults ?? 0) > 0 ? [...missed, `The run${at} had errors.`] : missed;
}

function holdsTickRate({ server, tickRate }: Result): boolean {
  if (!server?.tickMs || !tickRate) return false;
  return server.tickMs.p99 <= 1000 / tickRate && server.droppedTicks === 0;
}

/**
 * The most NPCs with which a run holds its tick rate and its budgets, or 0, and a sentence that says so. A game may add
 * and remove NPCs, so the answer is the count that the run ended with.
 */
export async function findCapacity(
  start: number,
  max: number,
  run: (npcs: number) => Promise<Result>,
  budgets: Budgets,
): Promise<{ npcs: number; note: string }> {
  const runs = new Map<number, Result>();
  const asked = await findMax(start, max, async (npcs) => {
    const result = await run(npcs);
    runs.set(npcs, result);
    return holdsTickRate(result) && missedBudgets(result, budgets).length === 0 && keepsNpcs(result, npcs);
  });
  const [lastAsked, last] = [...runs].at(-1)!;
  if (asked === 0) {
    const causes = [
      ...(holdsTickRate(last) ? [] : [`With ${figure(lastAsked)} it did not hold the tick rate.`]),
      ...(keepsNpcs(last, lastAsked) ? [] : [`It kept only ${figure(last.npcs ?? 0)} of ${figure(lastAsked)}.`]),
      ...missedBudgets(last, budgets),
    ];
    return { npcs: 0, note: [`No count of NPCs was found that ${last.label} holds.`, ...causes].join(" ") };
  }
  const { label, npcs = asked } = runs.get(asked)!;
  const hasBudget = (budgets.budgetP99 ?? budgets.budgetBytes ?? budgets.budgetDropped) !== undefined;
  const terms = `the p99 tick inside its interval${hasBudget ? ", the budgets met" : ""} and none dropped`;
  const sentences = [`${label} holds ${figure(npcs)} NPCs a room: the most found with ${terms}.`];
  if (npcs !== asked) sentences.push(`That run began with ${figure(asked)}.`);
  if ([...runs].some(([count, result]) => count > asked && !keepsNpcs(result, count)))
    sentences.push("It may hold more, but it removed most of the NPCs of a larger run.");
  return { npcs, note: sentences.join(" ") };
}

/** A run in which the game removed most of its NPCs says nothing of how many it holds. */
function keepsNpcs({ npcs = 0 }: Result, asked: number): boolean {
  return npcs >= asked / 2;
}

/** The most NPCs for which `holds` is true, to within a tenth; 0 if it is not even for a few. */
export async function findMax(start: number, max: number, holds: (npcs: number) => Promise<boolean>): Promise<number> {
  let good = 0;
  let bad = Infinity;
  let npcs = Math.min(max, Math.max(100, start));
  while (true) {
    if (await holds(npcs)) good = npcs;
    else bad = npcs;
    if (good === max || bad <= 100 || bad <= good * 1.1) return good;
    const next = bad === Infinity ? good * 4 : good === 0 ? bad / 4 : Math.sqrt(good * bad);
    npcs = Math.min(max, Math.trunc(Number(next.toPrecision(3))));
  }
}
