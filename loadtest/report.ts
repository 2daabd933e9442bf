import type { Result } from "./measure.js";
import { figure, rowsOf } from "./table.js";

const COLORS = ["#2f7ed8", "#e8833a", "#3aa675", "#a05ec4", "#d9b23a", "#d64f64", "#4fb8c9", "#8a94a3"];
const WIDTH = 760;
const LABEL_WIDTH = 230;
const BAR_WIDTH = 430;
const ROW_HEIGHT = 28;

function escape(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** A bar for each run, stacked from named parts. */
function chart(
  title: string,
  results: Result[],
  partsOf: (result: Result) => Record<string, number>,
  digits: number,
): string {
  const bars = results.map((result) => ({
    name: `${result.label}, ${figure(result.npcs)} NPCs`,
    parts: Object.entries(partsOf(result)),
  }));
  const total = ({ parts }: (typeof bars)[number]) => parts.reduce((sum, [, value]) => sum + value, 0);
  const scale = BAR_WIDTH / (Math.max(...bars.map(total)) || 1);
  const names = [...new Set(bars.flatMap(({ parts }) => parts.map(([name]) => name)))];
  const color = (name: string) => COLORS[names.indexOf(name) % COLORS.length];

  const rows = bars.map((bar, index) => {
    const y = 44 + index * ROW_HEIGHT;
    let x = LABEL_WIDTH;
    const rects = bar.parts.map(([name, value]) => {
      const width = value * scale;
      const left = x;
      x += width;
      return `<rect x="${left.toFixed(1)}" y="${y}" width="${width.toFixed(1)}" height="20" fill="${color(name)}"/>`;
    });
    const label = `<text x="${LABEL_WIDTH - 10}" y="${y + 15}" text-anchor="end">${escape(bar.name)}</text>`;
    return `${label}${rects.join("")}<text x="${(x + 8).toFixed(1)}" y="${y + 15}">${figure(total(bar), digits)}</text>`;
  });
  const bottom = 52 + bars.length * ROW_HEIGHT;
  const legend = names.map((name, index) => {
    const x = 16 + index * 92;
    return `<rect x="${x}" y="${bottom}" width="12" height="12" fill="${color(name)}"/><text x="${x + 17}" y="${bottom + 11}">${escape(name)}</text>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 28}" font-family="system-ui, sans-serif" font-size="13" fill="#1d2733" role="img">`,
    `<rect width="100%" height="100%" fill="#fff"/><text x="16" y="26" font-size="15" font-weight="600">${title}</text>`,
    ...rows,
    ...legend,
    "</svg>",
  ].join("\n");
}

/** One file that needs nothing else: no script, font or image. */
export function htmlReport(results: Result[], notes: string[], machine: string): string {
  const measured = results.filter(({ server }) => server);
  const one = (read: (result: Result) => number) => (result: Result) => ({ [result.label]: read(result) });
  const charts = [
    measured.length > 0 &&
      chart(
        "CPU a tick, ms",
        measured,
        one((r) => r.server!.cpuMsPerTick),
        2,
      ),
    measured.length > 0 &&
      chart(
        "99th-percentile tick, ms",
        measured,
        one((r) => r.server!.tickMs.p99),
        2,
      ),
    measured.length > 0 && chart("Mean tick by phase, ms", measured, (r) => r.server!.phaseMs, 2),
    chart(
      "Bytes a second to each client",
      results,
      one((r) => r.bytesPerClient),
      0,
    ),
  ];
  const rows = rowsOf(results).map((row, index) => {
    const cell = index === 0 ? "th" : "td";
    return `<tr>${row.map((text) => `<${cell}>${escape(text)}</${cell}>`).join("")}</tr>`;
  });
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Tickstate load test</title>
<style>
  body { font: 15px system-ui, sans-serif; color: #1d2733; max-width: 800px; margin: 2em auto; padding: 0 1em; }
  table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
  td, th { padding: 4px 10px; text-align: right; border-bottom: 1px solid #e3e8ee; white-space: pre; }
  td:first-child { text-align: left; }
</style>
<h1>Tickstate load test</h1>
${[machine, ...notes].map((note) => `<p>${escape(note)}</p>`).join("\n")}
${charts.filter(Boolean).join("\n")}
<table>
${rows.join("\n")}
</table>
</html>
`;
}
