import type { Room } from "@colyseus/sdk";
import type { Command, GameInfo } from "../src/client/internal.js";
import type { GameState, Input } from "../src/protocol/index.js";
import { MOMENTS_PER_TICK, displacement, wholeAngle } from "../src/world/internal.js";
import type { BotContext } from "./bot.js";
import { drawCommand } from "./bot-commands.js";

/** A bot turns back when it is this many pixels from where it started. */
const LEASH = 600;
/** The fastest that a bot swings its aim, in degrees a second. */
const MAX_SWING = 180;

/** Whether the room has the state of a game folder, as the baseline does too. */
export function isGame({ state }: Room): boolean {
  return state?.buttons?.[0] === "cancel" && state.tickRate !== undefined;
}

interface Outline {
  /** Its classes. */
  kinds: string[];
  hasMaps?: boolean;
}

/** What a server tells its page of a game. Undefined if it does not serve the page. */
export async function fetchOutline(url: string, game: string): Promise<Outline | undefined> {
  const address = `${url.replace(/^ws/, "http").replace(/\/$/, "")}/games/${encodeURIComponent(game)}.json`;
  const response = await fetch(address).catch(() => undefined);
  const isListed = response?.ok && response.headers.get("content-type")?.includes("json");
  return isListed ? ((await response!.json()) as Outline) : undefined;
}

export function randomClass(classes: string[], { random }: BotContext): { kind: string } | undefined {
  return classes.length > 1 ? { kind: classes[Math.floor(random() * classes.length)] } : undefined;
}

/** Plays any game. Without `info` it only walks left and right and presses buttons. */
export function gameBot(room: Room, context: BotContext, info?: GameInfo): () => void {
  const { tickRate } = room.state as GameState;
  const move = info?.world === "none" ? undefined : wanderer(room, context, info);
  return () => {
    move?.();
    if (!info?.commands?.length || context.random() >= 1 / tickRate) return;
    const command = drawCommand(room, info, context.random);
    if (command) fire(room, command);
  };
}

function fire(room: Room, command: Command): void {
  // A refusal is part of the game, and a lost connection is reported as it happens. An error fails the run.
  room.request("fire", command).then(
    (answer) => {
      const { error } = answer as { error?: string };
      if (error) throw new Error(error);
    },
    () => {},
  );
}

/** The bot's position now. The server does not resend the `x` of a steady walker, so it is extrapolated. */
function positionOf({ state, sessionId }: Room): { x: number; y: number } | undefined {
  const { entities, tick, tickRate } = state as GameState;
  const me = entities?.get(sessionId);
  const covered = (speed = 0) => displacement(speed, me!.movedAt, tick, tickRate);
  return me && { x: me.x + covered(me.vx), y: me.y + covered(me.vy) };
}

/** Wanders, swings its aim, points near where it started, and holds each of the game's buttons now and then for up to 2.5 s. */
function wanderer(room: Room, { random }: BotContext, info?: GameInfo): () => void {
  const input = room.input<Input>();
  const { data } = input;
  Object.assign(data, { moveX: 0, moveY: 0, buttons: 0 });
  const buttonFlipsAt: number[] = [];
  let home: { x: number; y: number } | undefined;
  let aim = 0;
  let swing = 0;
  let turnsAt = 0;
  let frames = 0;

  const direction = (strayed: number) => {
    const roll = random();
    if (Math.abs(strayed) > LEASH) return -Math.sign(strayed);
    if (roll < 0.2) return 0;
    return roll < 0.6 ? 1 : -1;
  };

  return () => {
    const state = room.state as GameState;
    const frame = frames++;
    const after = (min: number, max: number) => frame + (min + random() * (max - min)) * state.tickRate;

    if (frame >= turnsAt) {
      const me = positionOf(room);
      home ??= me;
      data.moveX = direction(me ? me.x - home!.x : 0);
      if (info?.world === "top") data.moveY = direction(me ? me.y - home!.y : 0);
      if (info?.aim) swing = ((random() * 2 - 1) * MAX_SWING) / state.tickRate;
      if (info?.pointer && home) {
        data.pointerX = Math.round(home.x + (random() * 2 - 1) * LEASH);
        data.pointerY = Math.round(home.y + (random() * 2 - 1) * LEASH);
      }
      turnsAt = after(0.5, 2);
    }
    aim += swing;
    if (info?.aim) data.aim = wholeAngle(aim);
    // About where a client draws the others, so that the server does the work of rewinding.
    if (info?.rewind) data.moment = Math.max(0, state.tick - info.patchEvery) * MOMENTS_PER_TICK;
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
