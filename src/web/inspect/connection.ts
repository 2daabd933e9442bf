import type { AdminReply, AdminRequest } from "../../protocol/internal.js";

/** Sends a request. A refusal is shown at the top of the panel, unless the caller will show it. */
export type Ask = (request: AdminRequest, options?: { isQuiet: boolean }) => Promise<AdminReply>;

export type KindOutline = NonNullable<AdminReply["outlines"]>[number];

/** How the panel reaches a room: over a player's socket, or over HTTP. */
export interface AdminConnection {
  request(request: AdminRequest): Promise<AdminReply>;
  /** Shown under the error when the inspector cannot be opened. */
  remedy?: string;
  /** Where to spawn, for an admin who has no player. */
  spawnPoint?(): { x: number; y: number } | undefined;
  /** Called with the answer to each `open`, which is sent again when the machines change. */
  onOpen?(reply: AdminReply): void;
  onSelect?(entity: string | undefined): void;
}
