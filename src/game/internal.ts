/* What the other folders may use, beside the names of index.ts. */
export { type Character, readCharacter } from "./characters/character.js";
export { Characters, type Entry } from "./characters/characters.js";
export { classOf } from "./characters/visitor.js";
export type { Frames, WorldObserver } from "./recording/journal.js";
export { Recorder } from "./recording/recorder.js";
export { applyCommand, type Command } from "./room/commands.js";
