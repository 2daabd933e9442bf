import type { Result } from "./measure.js";

export const MISSING = "-";

export function figure(value: number | undefined, digits = 0): string {
  if (value === undefined || !Number.isFinite(value)) return MISSING;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function nameOf({ label, npcs }: Result): string {
  return npcs === undefined ? label : `${label} at ${figure(npcs)} NPCs`;
}

export interface Figure {
  name: string;
  /** One sentence for a reader who has not seen the docs. */
  meaning: string;
  /** One for each run. */
  cells: string[];
}

/** Every figure of the runs, by subject. */
export function sectionsOf(results: Result[]): [title: string, figures: Figure[]][] {
  const row = (name: string, meaning: string, read: (result: Result) => number | undefined, digits = 0): Figure => ({
    name,
    meaning,
    cells: results.map((result) => figure(read(result), digits)),
  });
  const phases = [...new Set(results.flatMap(({ server }) => Object.keys(server?.phaseMs ?? {})))];
  const load = [
    row("NPCs a room", "Counted at the end of the run.", (r) => r.npcs),
    row(
      "NPCs awake, mean",
      "Those of a room whose machine or body was stepped in a tick. The rest slept.",
      (r) => r.server?.awakeNpcs?.mean,
    ),
    row("NPCs awake, peak", "The most in any one tick.", (r) => r.server?.awakeNpcs?.peak),
    row("Ticks a second", "The rate that the room aims for.", (r) => r.tickRate),
    row("Rooms", "", (r) => r.rooms),
    row("Clients", "In all rooms together.", (r) => r.clients),
    ...(results.some(({ travels }) => travels > 0)
      ? [row("Travels", "How often a client followed its player to another room.", (r) => r.travels)]
      : []),
    row("Entities in a view", "How many a client sees at once.", (r) => r.inView),
  ];
  const ticks = [
    row(
      "Time allowed, ms",
      "A tick that takes longer makes the next one late.",
      (r) => r.tickRate && 1000 / r.tickRate,
      2,
    ),
    row("Tick p50, ms", "Half of the ticks were quicker.", (r) => r.server?.tickMs?.p50, 2),
    row("Tick p99, ms", "99 of 100 were quicker. Keep it under the time allowed.", (r) => r.server?.tickMs?.p99, 2),
    row("Tick max, ms", "The slowest.", (r) => r.server?.tickMs?.max, 2),
    ...phases.map((phase) => row(`  ${phase}, mean ms`, "", (r) => r.server?.phaseMs?.[phase], 2)),
    row("Dropped ticks", "Skipped because the server fell behind. It should be 0.", (r) => r.server?.droppedTicks),
    row("Transitions a second", "Changes of state, in all rooms.", (r) => r.server?.transitionsPerSecond),
  ];
  const roomsACore = ({ tickRate, server }: Result) =>
    tickRate && server?.cpuMsPerTick && 1000 / tickRate / server.cpuMsPerTick;
  const cpu = [
    row("CPU a tick, ms", "All the process's CPU time, divided by its rooms' ticks.", (r) => r.server?.cpuMsPerTick, 2),
    row("CPU, % of a core", "The whole process.", (r) => r.server && r.server.cpuShare * 100),
    row("Rooms a core", "How many such rooms would fill one core, by extrapolation.", roomsACore, 1),
  ];
  const memory = [
    row("Memory added, MB", "By rooms, clients and NPCs together.", (r) => r.server && r.server.memoryBytes / 1e6, 1),
    row("Bytes for each further NPC", "Against the run with the fewest NPCs.", (r) => bytesPerFurtherNpc(r, results)),
    row("Resident memory, MB", "The whole process.", (r) => r.server && r.server.residentBytes / 1e6),
  ];
  const clients = [
    row("First room ready, ms", "From asking for it to being in it.", (r) => r.createMs),
    row("Bytes a second a client", "What each receives.", (r) => r.bytesPerClient),
    row("Input confirmed p50, ms", "From sending an input to hearing that it was played.", (r) => r.latencyMs.p50),
    row("Input confirmed p99, ms", "99 of 100 were quicker.", (r) => r.latencyMs.p99),
    row("Errors", "The bots' errors and the machines' faults.", (r) => r.errors.length + (r.server?.faults ?? 0)),
    row("Bots' CPU, % of a core", "Near 100, the bots and not the server are the limit.", (r) => r.botCpuShare * 100),
  ];
  return [
    ["Load", load],
    ["One room's tick", ticks],
    ["CPU", cpu],
    ["Memory", memory],
    ["Clients", clients],
  ];
}

/** With fewer further NPCs than this, the difference in memory is mostly noise. */
const MIN_FURTHER_NPCS = 10_000;

/** A difference between two runs, which leaves out what rooms and clients cost. */
function bytesPerFurtherNpc({ label, npcs, rooms, server }: Result, results: Result[]): number | undefined {
  const [fewest] = results.filter((other) => other.label === label).sort((a, b) => a.npcs! - b.npcs!);
  const further = (npcs! - fewest.npcs!) * rooms;
  if (!server || !fewest.server || !(further >= MIN_FURTHER_NPCS)) return undefined;
  return (server.memoryBytes - fewest.server.memoryBytes) / further;
}

/** A row for each figure and a column for each run, the headings first. */
export function rowsOf(results: Result[]): string[][] {
  const figures = sectionsOf(results).flatMap(([, figures]) => figures);
  return [["", ...results.map(({ label }) => label)], ...figures.map(({ name, cells }) => [name, ...cells])];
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
