import type { Room } from "@colyseus/sdk";
import type { Command, GameInfo } from "../src/client/internal.js";
import type { GameState, Input } from "../src/protocol/index.js";
import type { BotContext } from "./bot.js";

/** A bot turns back when it is this many pixels from where it started. */
const LEASH = 600;
/** A command's number is drawn from 0 to this. */
const MOST_DRAWN = 6;

/** Whether the room has the state of a game folder, as the baseline does too. */
export function isGame({ state }: Room): boolean {
  return state?.buttons?.[0] === "cancel" && state.tickRate !== undefined;
}

/** The classes of a game. There are none to be had from a server that does not serve the page. */
export async function fetchClasses(url: string, game: string): Promise<string[]> {
  const response = await fetch(
    `${url.replace(/^ws/, "http").replace(/\/$/, "")}/games/${encodeURIComponent(game)}.json`,
  );
  const isListed = response.ok && response.headers.get("content-type")?.includes("json");
  return isListed ? ((await response.json()) as { kinds: string[] }).kinds : [];
}

export function randomClass(classes: string[], { random }: BotContext): { kind: string } | undefined {
  return classes.length > 1 ? { kind: classes[Math.floor(random() * classes.length)] } : undefined;
}

/** Plays any game. Without `info` it fires no commands. */
export function gameBot(room: Room, context: BotContext, info?: GameInfo): () => void {
  const { kinds, players, tickRate } = room.state as GameState;
  const kind = kinds[players?.get(room.sessionId)?.kind ?? 0].name;
  const commands = info?.kinds.find(({ name }) => name === kind)?.commands ?? [];
  const move = info?.world === "none" ? undefined : wanderer(room, context);
  return () => {
    move?.();
    if (commands.length > 0 && context.random() < 1 / tickRate) fireAny(room, commands, context);
  };
}

function fireAny(room: Room, commands: Command[], { random }: BotContext): void {
  const { name, fields } = commands[Math.floor(random() * commands.length)];
  const draw = (initial: unknown) =>
    typeof initial === "boolean" ? random() < 0.5 : Math.floor(random() * (MOST_DRAWN + 1));
  const drawn = Object.fromEntries(Object.entries(fields).map(([field, initial]) => [field, draw(initial)]));
  // A refusal is part of the game, and a lost connection is reported as it happens. An error fails the run.
  room.request("fire", { name, fields: drawn }).then(
    (answer) => {
      const { error } = answer as { error?: string };
      if (error) throw new Error(error);
    },
    () => {},
  );
}

/** Wanders, and holds each of the game's buttons now and then for up to 2.5 s. */
function wanderer(room: Room, { random }: BotContext): () => void {
  const input = room.input<Input>();
  const { data } = input;
  Object.assign(data, { moveX: 0, moveY: 0, buttons: 0 });
  const buttonFlipsAt: number[] = [];
  let homeX: number | undefined;
  let turnsAt = 0;
  let frames = 0;

  return () => {
    const state = room.state as GameState;
    const frame = frames++;
    const after = (least: number, most: number) => frame + (least + random() * (most - least)) * state.tickRate;

    if (frame >= turnsAt) {
      const x = state.entities?.get(room.sessionId)?.x;
      homeX ??= x;
      const strayed = x === undefined ? 0 : x - homeX!;
      const roll = random();
      if (Math.abs(strayed) > LEASH) data.moveX = -Math.sign(strayed);
      else if (roll < 0.2) data.moveX = 0;
      else data.moveX = roll < 0.6 ? 1 : -1;
      turnsAt = after(0.5, 2);
    }
    // Bit 0 is cancel.
    for (let bit = 1; bit < state.buttons.length; bit++) {
      buttonFlipsAt[bit] ??= after(0, 2);
      if (frame < buttonFlipsAt[bit]) continue;
      data.buttons ^= 1 << bit;
      buttonFlipsAt[bit] = data.buttons & (1 << bit) ? after(0.1, 2.5) : after(0.5, 4);
    }
    input.send();
  };
}
