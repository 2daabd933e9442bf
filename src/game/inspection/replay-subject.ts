import type { Instance, Subject } from "../../inspect/index.js";
import type { Camera } from "../../protocol/internal.js";
import type { Entity } from "../../world/internal.js";
import { describeGame } from "../description/info.js";
import type { Playhead } from "../replay/playhead.js";
import type { SeekableRecording } from "../replay/seekable-recording.js";
import { sightsOf } from "./intent.js";
import { worldSubject } from "./world-subject.js";

/** A recording at one tick, as something to inspect. A seek may put another world in place of the last. */
export class ReplaySubject implements Subject {
  head: Playhead;
  private readonly reader = worldSubject(() => this.head.world);
  readonly refs = this.reader.refs;
  private problems: string[] = [];

  constructor(readonly recording: SeekableRecording) {
    this.head = recording.seek(recording.first);
  }

  /** Goes to a tick, or as near to it as has been indexed. */
  seek(wanted: number): void {
    const { recording } = this;
    const tick = Math.max(recording.first, Math.min(wanted, recording.last));
    this.head = recording.seek(tick, this.head);
    const hasStrayed = tick < (recording.differsAt ?? Infinity) && !this.head.matches();
    this.problems = hasStrayed
      ? ["This tick differs from the recording after a seek. The game's code must keep its state in params."]
      : [];
  }

  /** Finds the entity that has this name now, in any world of the recording. Names are used again, and refs are not. */
  tracker(name: string): ((head: Playhead) => Entity | undefined) | undefined {
    const ref = this.head.world.find(name)?.ref;
    if (ref === undefined) return undefined;
    return ({ world }) => {
      const entity = world.find(name);
      return entity?.ref === ref ? entity : undefined;
    };
  }

  find(name: string): Instance | undefined {
    const findIn = this.tracker(name);
    if (!findIn) return undefined;
    let last = this.reader.find(name)!;
    const exists = () => findIn(this.head) !== undefined;
    const now = () => {
      if (exists()) last = this.reader.find(name)!;
      return last;
    };
    return {
      mayReturn: true,
      get exists() {
        return exists();
      },
      get population() {
        return now().population;
      },
      kind: last.kind,
      title: last.title,
      ref: last.ref,
      id: last.id,
      params: () => now().params(),
      isSense: (param) => now().isSense!(param),
      place: () => now().place!(),
      intent: () => now().intent!(),
    };
  }

  tick() {
    return this.reader.tick();
  }

  kinds() {
    return this.reader.kinds();
  }

  scene(camera: Camera) {
    return this.reader.scene!(camera);
  }

  status() {
    return { revision: this.head.reloads, tickMs: 0, problems: this.problems, warnings: [] };
  }

  abilities() {
    return { pause: true, edit: false, save: [], spawn: [] };
  }

  faultOf(name: string) {
    return this.head.faults.get(name);
  }

  edit(): void {
    throw new Error("A recording cannot be edited.");
  }

  game() {
    const { world, reloads } = this.head;
    const [player] = world.players.keys();
    const start = player === undefined ? undefined : this.reader.find(player)!.place!();
    const info = describeGame(world.rules, world, reloads);
    return { info, hasMatch: world.matchMachine !== undefined, path: "", start, sights: sightsOf(world) };
  }
}
