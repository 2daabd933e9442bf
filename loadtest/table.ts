import type { Result } from "./measure.js";

export function figure(value: number | undefined, digits = 0): string {
  if (value === undefined || !Number.isFinite(value)) return "-";
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function nameOf({ label, npcs }: Result): string {
  return npcs === undefined ? label : `${label} at ${figure(npcs)} NPCs`;
}

/** A row for each figure and a column for each run, the headings first. */
export function rowsOf(results: Result[]): string[][] {
  const row = (name: string, read: (result: Result) => number | undefined, digits = 0) => [
    name,
    ...results.map((result) => figure(read(result), digits)),
  ];
  const phases = [...new Set(results.flatMap(({ server }) => Object.keys(server?.phaseMs ?? {})))];
  return [
    ["", ...results.map(({ label }) => label)],
    row("NPCs a room", (r) => r.npcs),
    row("Ticks a second", (r) => r.tickRate),
    row("Rooms", (r) => r.rooms),
    row("Clients", (r) => r.clients),
    row("Entities in a view", (r) => r.inView),
    row("Tick p50, ms", (r) => r.server?.tickMs?.p50, 2),
    row("Tick p99, ms", (r) => r.server?.tickMs?.p99, 2),
    row("Tick max, ms", (r) => r.server?.tickMs?.max, 2),
    ...phases.map((phase) => row(`  ${phase}, mean ms`, (r) => r.server?.phaseMs?.[phase], 2)),
    row("Dropped ticks", (r) => r.server?.droppedTicks),
    row("Transitions a second", (r) => r.server?.transitionsPerSecond),
    row("CPU a tick, ms", (r) => r.server?.cpuMsPerTick, 2),
    row("CPU, % of a core", (r) => r.server && r.server.cpuShare * 100),
    row("Rooms a core", (r) => r.tickRate && r.server?.cpuMsPerTick && 1000 / r.tickRate / r.server.cpuMsPerTick, 1),
    row("Memory added, MB", (r) => r.server && r.server.memoryBytes / 1e6, 1),
    row("  bytes an NPC", (r) => r.server && r.server.memoryBytes / (r.npcs! * r.rooms)),
    row("Resident memory, MB", (r) => r.server && r.server.residentBytes / 1e6),
    row("First room ready, ms", (r) => r.createMs),
    row("Bytes a second a client", (r) => r.bytesPerClient),
    row("Input confirmed p50, ms", (r) => r.latencyMs.p50),
    row("Input confirmed p99, ms", (r) => r.latencyMs.p99),
    row("Errors", (r) => r.errors.length + (r.server?.faults ?? 0)),
    row("Bots' CPU, % of a core", (r) => r.botCpuShare * 100),
  ];
}

export function formatTable(rows: string[][]): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  return rows
    .map((row) =>
      row.map((cell, column) => (column === 0 ? cell.padEnd(widths[0]) : cell.padStart(widths[column]))).join("  "),
    )
    .join("\n");
}

export function notesOf(results: Result[]): string[] {
  return results.flatMap((result) => {
    const { botsWereTheLimit, errors, server } = result;
    const run = nameOf(result);
    return [
      ...(botsWereTheLimit
        ? [`${run}: the bots, not the server, were the limit. Use fewer, or run them on another machine.`]
        : []),
      ...(server
        ? []
        : ["The server's own figures need Tickstate's /stats route, and its admin token in TICKSTATE_ADMIN_TOKEN."]),
      ...(server && !server.tickMs
        ? [`${run}: the tick figures are missing, since no room ticked with runTicks.`]
        : []),
      ...[...new Set(errors)].slice(0, 3).map((error) => `${run}: ${error}`),
    ];
  });
}
