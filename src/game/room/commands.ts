import { z } from "zod";
import { compileRules, type GameData, type Kind, type Simulation } from "../../world/internal.js";
import { value, values } from "./values.js";

/** Why a session takes no command just now. */
export const NOT_RUNNING = "The room is opening, moving or closing. Try again.";

const destination = z.object({ map: z.string(), at: z.string().optional(), instance: z.string().optional() });

/** Everything but input that changes a world, as data, so that a room and its replay do the same. */
export const command = z.discriminatedUnion("op", [
  z.object({
    op: z.literal("join"),
    player: z.string(),
    seed: z.int().optional(),
    kind: z.string().optional(),
    name: z.string().optional(),
    team: z.string().optional(),
    params: values.optional(),
    at: z.union([z.string(), z.object({ x: z.number(), y: z.number() })]).optional(),
    carried: values.optional(),
    ticket: z.object({ key: z.string(), epoch: z.int(), login: z.string() }).optional(),
  }),
  z.object({ op: z.literal("fire"), entity: z.string(), trigger: z.string(), fields: values }),
  z.object({ op: z.literal("task"), ref: z.int(), state: z.string(), outcome: values.nullable() }),
  z.object({ op: z.literal("leave"), player: z.string(), to: destination.optional() }),
  z.object({ op: z.literal("stay"), player: z.string() }),
  z.object({ op: z.literal("settle"), key: z.string(), epoch: z.int() }),
  z.object({ op: z.literal("connection"), player: z.string(), isConnected: z.boolean() }),
  z.object({ op: z.literal("tune"), kind: z.string(), name: z.string(), value }),
  z.object({ op: z.literal("set"), entity: z.string(), param: z.string(), value }),
  z.object({ op: z.literal("spawn"), kind: z.string(), count: z.int().min(1), x: z.int(), y: z.int() }),
  z.object({
    op: z.literal("redefine"),
    kinds: z.custom<Kind[]>(Array.isArray),
    tables: z.custom<GameData["tables"]>().optional(),
    otherMatches: z.custom<GameData["otherMatches"]>().optional(),
  }),
]);

export type Command = z.output<typeof command>;

export function applyCommand(world: Simulation, command: Command): void {
  switch (command.op) {
    case "join":
      return world.join(command.player, command);
    case "fire":
      return world.fire(command.entity, command.trigger, command.fields);
    case "task":
      return world.finishTask(command.ref, command.state, command.outcome);
    case "leave":
      return world.leave(command.player, command.to);
    case "stay":
      return world.stay(command.player);
    case "settle":
      return world.journeys.settle(command);
    case "connection":
      return world.setConnected(command.player, command.isConnected);
    case "tune":
      return world.tune(command.kind, command.name, command.value);
    case "set":
      return world.set(command.entity, command.param, command.value);
    case "spawn":
      return void world.spawn(command.kind, command.count, command.x, command.y);
    case "redefine": {
      const { kinds, tables, otherMatches } = command;
      return world.redefine(
        compileRules({ ...world.rules.data, kinds, tables, otherMatches, outline: undefined }, world.rules.code),
      );
    }
  }
}
