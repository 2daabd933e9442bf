import { CloseCode } from "@colyseus/sdk";

/** The state of a Game's connection. "travelling" is on the way to another map, and "ended" is final. */
export type Status = "playing" | "travelling" | "reconnecting" | "ended";

/** Called with each new status. `reason` is a sentence for players, and is absent with "playing" and "travelling". */
export type StatusListener = (status: Status, reason?: string) => void;

export const LEFT = "You left the room.";
export const SEAT_GONE = "The room has ended, or no longer holds this seat.";

const MESSAGE_TOO_BIG = 1009;

/** Why a socket was closed, for people. */
export function describeClose(code: number, reason?: string): string {
  if (reason) return reason;
  if (code === CloseCode.CONSENTED) return "The room was left or closed.";
  if (code === CloseCode.SERVER_SHUTDOWN) return "The server has shut down.";
  if (code === MESSAGE_TOO_BIG) return "A message was larger than the maxPayload of the server's transport.";
  return `The connection was lost (code ${code}).`;
}

/** A game's status, and who listens to it. Nothing follows "ended". */
export class StatusSignal {
  value: Status = "playing";
  private readonly listeners = new Set<StatusListener>();

  listen(listener: StatusListener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  set(status: Status, reason?: string): void {
    if (this.value === status || this.value === "ended") return;
    this.value = status;
    for (const listener of [...this.listeners]) {
      // An earlier listener changed the status again, and every listener has been told of that.
      if (this.value !== status) return;
      try {
        listener(status, reason);
      } catch (error) {
        // Thrown from here, it would stop the reconnection.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
