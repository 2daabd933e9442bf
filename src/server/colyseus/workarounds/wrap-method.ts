import type { Room } from "@colyseus/core";

export type Method = (...args: unknown[]) => unknown;
type Wrapper = (inner: Method, ...args: never[]) => unknown;

/** Replaces a method on one room, also one that the room has as a field. Throws if the room has no such method. */
export function wrapMethod(room: Room, name: keyof Room | "__init" | "_onJoin" | "_onLeave", around: Wrapper): void {
  const method: unknown = room[name];
  if (typeof method !== "function") throw new TypeError(`Tickstate needs Room.${name}(), which this room lacks.`);
  const inner = method.bind(room) as Method;
  Object.assign(room, { [name]: (...args: never[]) => around(inner, ...args) });
}

/** The same for a hook that a room may leave out. `around` then runs alone. */
export function wrapHook(room: Room, name: "onCreate" | "onJoin" | "onDispose", around: Wrapper): void {
  room[name] ??= () => {};
  wrapMethod(room, name, around);
}

/** An object's methods by name, its own and those of its classes. */
export function methodsOf(target: object): Map<string, Method> {
  const methods = new Map<string, Method>();
  for (let owner = target; owner !== Object.prototype; owner = Object.getPrototypeOf(owner)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner)))
      if (typeof value === "function" && name !== "constructor" && !methods.has(name)) methods.set(name, value);
  }
  return methods;
}
