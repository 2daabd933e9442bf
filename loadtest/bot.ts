import type { Room } from "@colyseus/sdk";
import { importModule, Sources } from "../src/content/internal.js";
import { fraction, mix } from "../src/fsm/internal.js";

export interface BotContext {
  /** The bot's number, counted from 0 across all rooms. */
  index: number;
  /** A number from 0 up to 1. The sequence depends on the run's seed and the bot's index. */
  random(): number;
}

/** Called for each client once it has joined, and again after each travel. The function that it may return is called every tick. */
export type Bot = (room: Room, context: BotContext) => unknown;

export interface BotModule {
  default: Bot;
  joinOptions?: object | ((context: BotContext) => object | Promise<object>);
}

export async function loadBot(file: string): Promise<BotModule> {
  const sources = new Sources();
  const { default: main, ...named } = sources.assertClean(await importModule(file, sources));
  // CommonJS has all its exports in the default one.
  const exports = { default: main, ...Object(main), ...named };
  if (typeof exports.default !== "function")
    throw new Error(`${file} exports no bot. Write: export default (room) => () => room.send("move");`);
  return exports;
}

export function botContext(index: number, seed: number): BotContext {
  let draws = 0;
  return { index, random: () => fraction(mix(mix(seed, index), draws++)) };
}

export function socketOf(room: Room): WebSocket {
  return (room.connection.transport as unknown as { ws: WebSocket }).ws;
}
