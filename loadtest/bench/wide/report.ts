import { figure, formatTable, MISSING } from "../../table.js";
import type { Case } from "./case.js";
import type { Job, Outcome } from "./worker.js";

export type Result = Case & Job & Outcome;

const WORST = 10;
/** The growth of what takes less than this share of its budget is mostly noise, and harms nobody. */
const NEGLIGIBLE = 0.02;

const largest = ({ costs }: Result) => costs.at(-1)!.ms;
const shareOfBudget = (result: Result) => largest(result) / result.budgetMs;
/** How many times as long the last size takes as the one before. In proportion to the size, that is 10. */
const growthOf = ({ costs }: Result) => (costs.length < 2 ? undefined : costs.at(-1)!.ms / costs.at(-2)!.ms);

function formatTime(ms: number): string {
  const [value, unit] = ms >= 1000 ? [ms / 1000, "s"] : ms >= 1 ? [ms, "ms"] : [ms * 1000, "µs"];
  return `${figure(value, value < 10 ? 2 : value < 100 ? 1 : 0)} ${unit}`;
}

function sizesOf({ sizes, unit }: Result): string {
  const range = [...new Set([sizes[0], sizes.at(-1)])].map((size) => figure(size)).join(" to ");
  return unit && `${range} ${unit}`;
}

export function formatResults(results: Result[], nameOf = ({ name }: Result) => name): string {
  const rows = results.map((result) => [
    nameOf(result),
    sizesOf(result),
    ...[0, 1, 2].map((index) => (result.costs[index] ? formatTime(result.costs[index].ms) : MISSING)),
    figure(growthOf(result), 1),
    result.error ? "FAIL" : figure(shareOfBudget(result), 2),
  ]);
  const [head, ...lines] = formatTable([["", "sizes", "small", "×10", "×100", "growth", "of budget"], ...rows]).split(
    "\n",
  );
  return [head, ...lines.map((line, index) => `${line}  ${results[index].costs.at(-1)?.note ?? ""}`.trimEnd())].join(
    "\n",
  );
}

export function formatWorst(results: Result[]): string {
  const measured = results.filter(({ error }) => error === undefined);
  const growing = measured.filter((one) => growthOf(one) !== undefined && shareOfBudget(one) > NEGLIGIBLE);
  const worst = (all: Result[], by: (result: Result) => number | undefined) =>
    formatResults(all.toSorted((a, b) => by(b)! - by(a)!).slice(0, WORST), ({ group, name }) => `${group} ${name}`);
  return `
The worst by cost. The budget is a tick for what a room does in its loop, a frame for a client, and else a second.
${worst(measured, shareOfBudget)}

The worst by growth from the middle size to the largest, where 10 is in proportion.
${worst(growing, growthOf)}`;
}
