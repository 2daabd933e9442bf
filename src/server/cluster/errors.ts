import { ServerError } from "@colyseus/core";
import { methodsOf } from "../colyseus/workarounds/wrap-method.js";
import { log, withinLogBudget } from "../log.js";
import { UNAVAILABLE } from "../statuses.js";

const MESSAGE = "The server cannot take players just now. Try again.";

/** All that a client is told of a failure of Redis. */
export function redisFailure(): ServerError {
  return new ServerError(UNAVAILABLE, MESSAGE);
}

/** One that comes from another process has only its message left. */
export function isRedisFailure({ message }: Error): boolean {
  return message === MESSAGE;
}

/**
 * Colyseus sends a client the message of whatever is thrown during its join, and Redis's may hold inner addresses.
 * This has each method of a driver or a presence log its error, and reject with a `redisFailure` that has it as cause.
 */
export function hideRedisErrors<T extends object>(target: T): T {
  const hide = (error: Error) => {
    if (isRedisFailure(error)) throw error;
    if (withinLogBudget()) log.warn("A call to Redis failed: %s", error.message);
    throw Object.assign(redisFailure(), { cause: error });
  };
  for (const [name, method] of methodsOf(target)) {
    const hidden = (...args: unknown[]) => {
      const result = method.apply(target, args);
      return result instanceof Promise ? result.catch(hide) : result;
    };
    Object.assign(target, { [name]: hidden });
  }
  return target;
}
