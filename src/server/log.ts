import { createRequire } from "node:module";
import { format } from "node:util";
import { pino } from "pino";

const MAX_UNWRITTEN_BYTES = 1024 * 1024;
/** Loaded only for a terminal, so that other servers start sooner. */
const pretty = () => createRequire(import.meta.url)("pino-pretty") as typeof import("pino-pretty");
const render = process.stderr.isTTY ? pretty().prettyFactory({ singleLine: true }) : (line: string) => line;

// A full disk, or a reader that has gone or stalled, costs log lines and never a game.
process.stderr.on("error", () => {});
function write(line: string): void {
  if (process.stderr.writableLength < MAX_UNWRITTEN_BYTES) process.stderr.write(render(line));
}

/** An error's other fields may hold secrets. One from Redis has the failed command, which may be AUTH with its password. */
function describeError(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const { type, message, stack, code } = pino.stdSerializers.err(error);
  return { type, message, stack, code };
}

/** To standard error, which keeps logs apart from the printed admin address. JSON, unless that is a terminal. */
export const log = pino(
  {
    base: undefined,
    formatters: { level: (level) => ({ level }) },
    timestamp: pino.stdTimeFunctions.isoTime,
    serializers: { err: describeError },
  },
  { write },
);

const LINES_PER_SECOND = 20;
let second = 0;
let lines = 0;

/** Whether to log something that a client can cause at will. The metrics still count them all. */
export function withinLogBudget(): boolean {
  const now = Math.floor(performance.now() / 1000);
  if (now !== second) {
    second = now;
    lines = 0;
  }
  return ++lines <= LINES_PER_SECOND;
}

function forward(level: "debug" | "info" | "warn") {
  return (...parts: unknown[]) => {
    if (!log.isLevelEnabled(level) || !withinLogBudget()) return;
    const [firstLine] = format(...parts).split("\n");
    log[level]({ from: "colyseus" }, "%s", firstLine.slice(0, 300));
  };
}

/** Colyseus reports each refused client as an error with a stack; this logs one short warning instead. */
export const colyseusLogger = {
  trace: forward("debug"),
  debug: forward("debug"),
  info: forward("info"),
  warn: forward("warn"),
  error: forward("warn"),
};
