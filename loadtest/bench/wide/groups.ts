import type { Group } from "./case.js";

/** Each is loaded only when it is needed, so that a process holds no code but that which it times. */
export const GROUPS: Record<string, () => Promise<Group>> = {
  command: async () => (await import("./commands.js")).commands,
  room: async () => (await import("./rooms.js")).rooms,
  table: async () => (await import("./tables.js")).tables,
  sense: async () => (await import("./names/senses.js")).senses,
  action: async () => (await import("./names/actions.js")).actions,
  function: async () => (await import("./names/functions.js")).functions,
  engine: async () => (await import("./engine/cases.js")).engine,
  client: async () => (await import("./client.js")).client,
  inspector: async () => (await import("./inspector.js")).inspector,
  page: async () => (await import("./pages.js")).pages,
};
