import { quote, suggest } from "../../fsm/internal.js";
import type { SourceLocation, Sources } from "../source/sources.js";

const family = (prefix: string, endings: Iterable<string | number>) => [...endings].map((ending) => prefix + ending);
const words = (text: string) => text.split(" ");
const DIGITS = "0123456789";

export const DIRECTIONS = {
  left: ["ArrowLeft", "KeyA"],
  right: ["ArrowRight", "KeyD"],
  up: ["ArrowUp"],
  down: ["ArrowDown"],
};

/** Numbered as `MouseEvent.button` is. */
const MOUSE_CODES = family("Mouse", "01234");

/** The values of `KeyboardEvent.code`, and the mouse's buttons. */
export const KEY_CODES = [
  ...MOUSE_CODES,
  ...family("Key", "ABCDEFGHIJKLMNOPQRSTUVWXYZ"),
  ...family("Digit", DIGITS),
  ...Array.from({ length: 24 }, (_, index) => `F${index + 1}`),
  ...family("Arrow", words("Left Right Up Down")),
  ...words("Control Shift Alt Meta Bracket").flatMap((key) => family(key, ["Left", "Right"])),
  ...words("Space Enter Tab Escape Backspace Delete Insert Home End PageUp PageDown Help ContextMenu"),
  ...words("CapsLock NumLock ScrollLock Pause PrintScreen Fn FnLock"),
  ...words("Minus Equal Semicolon Quote Backquote Backslash Comma Period Slash"),
  ...family("Numpad", DIGITS),
  ...family("Numpad", words("Add Subtract Multiply Divide Decimal Enter Equal Comma Hash Star")),
  ...family("Numpad", words("Backspace Clear ClearEntry ParenLeft ParenRight")),
  ...family("NumpadMemory", words("Add Clear Recall Store Subtract")),
  ...family("Intl", words("Backslash Ro Yen")),
  ...family("Lang", "12345"),
  ...words("Convert NonConvert KanaMode Hiragana Katakana"),
  ...family("Browser", words("Back Favorites Forward Home Refresh Search Stop")),
  ...family("Media", words("PlayPause Select Stop TrackNext TrackPrevious")),
  ...family("AudioVolume", words("Down Mute Up")),
  ...family("Launch", words("App1 App2 Mail")),
  ...words("Eject Power Sleep WakeUp Again Copy Cut Find Open Paste Props Select Undo"),
];

export function checkKeyCode(code: string, location: SourceLocation, sources: Sources): void {
  if (KEY_CODES.includes(code)) return;
  if (/mouse|click/i.test(code)) {
    const remedy = "Write Mouse0 for the left one, Mouse1 for the middle or Mouse2 for the right.";
    return sources.error(location, `${quote(code)} is not a mouse button.`, remedy);
  }
  const nearest = suggest(code, KEY_CODES);
  const remedy = nearest.startsWith("Did") ? nearest : "Write one such as Space, KeyJ, ControlLeft or NumpadAdd.";
  sources.error(location, `${quote(code)} is not a KeyboardEvent.code.`, remedy);
}

/** The codes of each direction and button. Seen from above, W and S go up and down unless they are bound already. */
export function bindKeys(bound: Record<string, string[]>, world: string | undefined): Record<string, string[]> {
  const taken = Object.values(bound).flat();
  const spare = (code: string) => (world === "top" && !taken.includes(code) ? [code] : []);
  const { up, down } = DIRECTIONS;
  return { ...DIRECTIONS, up: [...up, ...spare("KeyW")], down: [...down, ...spare("KeyS")], ...bound };
}
