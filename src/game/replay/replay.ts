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
  /** An entity's id, or a player's name. */
  entity?: string;
  onTransition?(event: Omit<TracedTransition, "tick">, tick: number, header: RecordingHeader): void;
}

export interface ReplayResult {
  ticks: number;
  players: string[];
  /** The players' names, by their ids. */
  names: Map<string, string>;
  /** The first tick whose hash is not the recorded one. */
  differsAt?: number;
  /** False if the server stopped without closing the file. */
  complete: boolean;
  sawEntity: boolean;
}

/** Runs a recording up to its end, or to the first hash that differs. */
export function replay(file: string, { code, entity, onTransition }: ReplayOptions = {}): ReplayResult {
  const result: ReplayResult = { ticks: 0, players: [], names: new Map(), complete: false, sawEntity: false };
  let followed = entity;
  const descriptor = openSync(file, "r");
  try {
    const head = Playhead.open(new RecordReader(file, descriptor), code, (name, { state, message }, tick, header) => {
      if (name === followed) onTransition?.({ from: state, to: "(frozen)", reason: message }, tick, header);
    });
    const { world, header } = head;
    const follow = () => {
      let namesake: string | undefined;
      for (const player of world.players.values()) {
        const { name: id, title } = player.entity;
        result.names.set(id, title);
        if (title === entity) namesake ??= id;
      }
      // One who leaves and joins again has the same name and another id.
      const hasReturned = followed !== entity && !world.players.get(followed!);
      if (entity === undefined || (result.sawEntity && !hasReturned)) return;
      const found = world.find(entity) ?? (namesake === undefined ? undefined : world.find(namesake));
      if (!found) return;
      followed = found.name;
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
