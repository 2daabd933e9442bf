import type { Server } from "node:http";
import { log } from "../log.js";
import { FREE, type Store } from "./store.js";

const PART = "home";

/** Where a room's clients look for it. A cluster's rooms have no port, because any of its processes will do. */
interface Home {
  game: string;
  port?: number | string;
}

/**
 * Lets servers that are not a cluster share a store. Neither can pass a client on to the other, so a room that the
 * wrong one restored would wait for its players in vain, and end.
 */
export class Homes {
  private port: Home["port"];
  /** For each free room, whether this server should restore it. */
  private readonly verdicts = new Map<string, boolean>();

  constructor(
    private readonly store: Store,
    private readonly isCluster: boolean,
    private readonly hosts: (game: string) => boolean,
  ) {}

  /** Call before the server's first room. */
  follow(http: Server): void {
    const notePort = () => {
      const address = http.address();
      if (!this.isCluster) this.port = typeof address === "string" ? address : address?.port;
    };
    notePort();
    http.on("listening", notePort);
  }

  /** What a room that runs here stores. */
  partsFor(game: string): Record<string, Uint8Array> {
    return { [PART]: Buffer.from(JSON.stringify({ game, port: this.port } satisfies Home)) };
  }

  /** Whether a free room is this server's to restore, as of the last `refresh`. */
  isOurs(room: string): boolean {
    return this.isCluster || this.verdicts.get(room) === true;
  }

  /** Call when a client looks here for a free room, as it does behind a proxy after the port has changed. */
  adopt(room: string): void {
    this.verdicts.set(room, true);
  }

  async refresh(): Promise<void> {
    if (this.isCluster) return;
    const free = new Set(await this.store.freeRooms());
    for (const room of this.verdicts.keys()) if (!free.has(room)) this.verdicts.delete(room);
    for (const room of free) {
      if (this.verdicts.has(room)) continue;
      // A room whose home is missing or cannot be read is left to the restorer, unless it has just been taken.
      const home = await this.homeOf(room).catch(() => undefined);
      if (!home && (await this.store.ownerOf(room)) !== FREE) continue;
      const isOurs = !home || (this.hosts(home.game) && (home.port ?? this.port) === this.port);
      if (!isOurs) log.info({ room, ...home }, "A kept room is left for the server of its own game and port.");
      if (!this.verdicts.has(room)) this.verdicts.set(room, isOurs);
    }
  }

  private async homeOf(room: string): Promise<Home> {
    return JSON.parse(String(await this.store.read({ lease: FREE, room }, PART)));
  }
}
