import type { Result } from "./measure.js";
import { figure, MISSING, nameOf, sectionsOf } from "./table.js";

const COLORS = ["#2f7ed8", "#e8833a", "#3aa675", "#a05ec4", "#d9b23a", "#d64f64", "#4fb8c9", "#8a94a3"];
const RUNS_A_TABLE = 4;

type Parts = Record<string, number>;

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A bar for each run, stacked from named parts. The browser lays it out, so no name or count of runs overprints. */
function chart(title: string, results: Result[], partsOf: (result: Result) => Parts, digits: number): string {
  const bars = results.map((result) => {
    const parts = Object.entries(partsOf(result));
    const total = parts.reduce((sum, [, value]) => sum + value, 0);
    return { name: nameOf(result), parts, total };
  });
  const longest = Math.max(...bars.map(({ total }) => total)) || 1;
  const names = [...new Set(bars.flatMap(({ parts }) => parts.map(([name]) => name)))];
  const color = (name: string) => COLORS[names.indexOf(name) % COLORS.length];
  const block = (name: string, width: string) =>
    `<svg width="${width}" height="16"><rect width="100%" height="16" fill="${color(name)}"/></svg>`;

  const rows = bars.map(({ name, parts, total }) => {
    const blocks = parts.map(([part, value]) => block(part, `${((100 * value) / longest).toFixed(1)}%`));
    return `<span>${escape(name)}</span><span class="bar">${blocks.join("")}</span><strong>${figure(total, digits)}</strong>`;
  });
  const legend = names.map((name) => `<span>${block(name, "16")} ${escape(name)}</span>`);
  return `<h2>${title}</h2>\n<div class="chart">\n${rows.join("\n")}\n</div>\n<p class="legend">${legend.join("\n")}</p>`;
}

/** The runs from `first` on. Each section repeats the headings, and a figure that no run has is left out. */
function table(results: Result[], first: number): string {
  const shown = <T>(cells: T[]) => cells.slice(first, first + RUNS_A_TABLE);
  const headings = shown(results).map(({ label, npcs }) => {
    const count = npcs === undefined ? "" : `<small>${figure(npcs)} NPCs</small>`;
    return `<th scope="col">${escape(label)}${count}</th>`;
  });
  const sections = sectionsOf(results).flatMap(([title, figures]) => {
    const rows = figures
      .filter(({ cells }) => cells.some((cell) => cell !== MISSING))
      .map(({ name, meaning, cells }) => {
        const values = shown(cells).map((cell) => `<td>${cell}</td>`);
        return `<tr><th scope="row">${escape(name)}<small>${escape(meaning)}</small></th>${values.join("")}</tr>`;
      });
    return rows.length === 0 ? [] : [`<tr class="section"><th>${escape(title)}</th>${headings.join("")}</tr>`, ...rows];
  });
  return `<div class="table"><table>\n${sections.join("\n")}\n</table></div>`;
}

/** One file that needs nothing else: no script, font or image. */
export function htmlReport(results: Result[], notes: string[], machine: string): string {
  const measured = results.filter(({ server }) => server?.tickMs);
  const one = (read: (result: Result) => number) => (result: Result) => ({ [result.label]: read(result) });
  const charts = [
    measured.length > 0 &&
      chart(
        "CPU a tick, ms",
        measured,
        one((r) => r.server!.cpuMsPerTick!),
        2,
      ),
    measured.length > 0 &&
      chart(
        "99th-percentile tick, ms",
        measured,
        one((r) => r.server!.tickMs!.p99),
        2,
      ),
    measured.length > 0 && chart("Mean tick by phase, ms", measured, (r) => r.server!.phaseMs!, 2),
    chart(
      "Bytes a second to each client",
      results,
      one((r) => r.bytesPerClient),
      0,
    ),
  ];
  const tables: string[] = [];
  for (let first = 0; first < results.length; first += RUNS_A_TABLE) tables.push(table(results, first));
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Tickstate load test</title>
<style>
  body { font: 15px system-ui, sans-serif; color: #1d2733; max-width: 800px; margin: 2em auto; padding: 0 1em; }
  table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
  td, th { padding: 4px 10px; text-align: right; border-bottom: 1px solid #e3e8ee; white-space: pre; }
  th:first-child { text-align: left; }
  th[scope="row"] { font-weight: normal; white-space: pre-wrap; min-width: 12em; }
  th[scope="col"], p, .chart { white-space: normal; overflow-wrap: anywhere; }
  th[scope="col"] { min-width: 5em; }
  .section th { padding-top: 1.6em; border-bottom: 2px solid #1d2733; vertical-align: bottom; }
  small { display: block; color: #5b6878; font-weight: normal; }
  h2 { font-size: 16px; margin: 1.6em 0 0.6em; }
  .table { overflow-x: auto; margin-top: 2em; }
  .chart { display: grid; grid-template-columns: fit-content(40%) 1fr auto; gap: 6px 10px; align-items: center; }
  .chart strong { text-align: right; white-space: pre; }
  .bar { display: flex; }
  .legend { display: flex; flex-wrap: wrap; gap: 4px 16px; }
  .legend svg { vertical-align: text-bottom; }
</style>
<h1>Tickstate load test</h1>
${[machine, ...notes].map((note) => `<p>${escape(note)}</p>`).join("\n")}
${charts.filter(Boolean).join("\n")}
${tables.join("\n")}
</html>
`;
}
