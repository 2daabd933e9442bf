import { byId, setText } from "../../dom.js";

const SHOWN_MS = 5000;

const timers = new Map<string, ReturnType<typeof setTimeout>>();

/** Shows a line for a few seconds, in place of the last one in that element. */
export function toast(text: string, id = "toast"): void {
  setText(byId(id), text);
  clearTimeout(timers.get(id));
  timers.set(
    id,
    setTimeout(() => setText(byId(id), ""), SHOWN_MS),
  );
}
