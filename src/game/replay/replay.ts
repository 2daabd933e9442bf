import { closeSync, openSync } from "node:fs";
import type { Code } from "../../fsm/index.js";
import { trace } from "../../inspect/index.js";
import type { TracedTransition } from "../../protocol/internal.js";
import { refsOf } from "../inspection/refs.js";
import { Playhead } from "./playhead.js";
import type { RecordingHeader } from "../recording/recording.js";
import { DamagedLine, RecordReader } from "../recording/record-reader.js";

export interface ReplayOptions {
  code?: Code;
  entity?: string;
  onTransition?(event: Omit<TracedTransition, "tick">, tick: number, header: RecordingHeader): void;
}

export interface ReplayResult {
  ticks: number;
  players: string[];
  /** The first tick whose hash is not the recorded one. */
  differsAt?: number;
  /** False if the server stopped without closing the file. */
  complete: boolean;
  sawEntity: boolean;
}

/** Runs a recording up to its end, or to the first hash that differs. */
export function replay(file: string, { code, entity, onTransition }: ReplayOptions = {}): ReplayResult {
  const result: ReplayResult = { ticks: 0, players: [], complete: false, sawEntity: false };
  const descriptor = openSync(file, "r");
  try {
    const head = Playhead.open(new RecordReader(file, descriptor), code, (name, { state, message }, tick, header) => {
      if (name === entity) onTransition?.({ from: state, to: "(frozen)", reason: message }, tick, header);
    });
    const { world, header } = head;
    const follow = () => {
      const found = entity === undefined || result.sawEntity ? undefined : world.find(entity);
      if (!found) return;
      result.sawEntity = true;
      const subject = { tick: () => world.tick, refs: refsOf(() => world) };
      trace(subject, found.population, found.id, (traced) => onTransition?.(traced, traced.tick, header));
    };
    result.players = head.players;
    follow();
    for (let record = head.next(); record; record = head.next()) {
      if (record === "command") follow();
      if (record === "tick") result.ticks++;
      if (record === "end") result.complete = true;
      if (!head.matches()) return { ...result, differsAt: world.tick };
    }
    return result;
  } catch (error) {
    if (error instanceof DamagedLine) error.message += ` The ${result.ticks} ticks before it match.`;
    throw error;
  } finally {
    closeSync(descriptor);
  }
}
