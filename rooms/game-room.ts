import { join } from "node:path";
import { type Client, CloseCode, type IRoomCache, type RegisteredHandler, Room, type Server } from "@colyseus/core";
import {
  Characters,
  Directory,
  type Doors,
  doorsOf,
  hasCharacters,
  type GameServices,
  type RemoteRoom,
  type Site,
  siteKey,
  siteOfNewRoom,
  type Visitor,
  FrameQueue,
  keepGame,
  KeptRoom,
  recordingName,
  type SavedRoom,
  Session,
  Spectators,
} from "../src/game/index.js";
import { showRoom } from "../src/inspect/index.js";
import { type GameState, Input } from "../src/protocol/index.js";
import { RESUME_PREFIX, SCHEMA_VERSION, TravelCode } from "../src/protocol/internal.js";
import {
  divertInputs,
  fullError,
  isToken,
  type Keeper,
  log,
  loopOf,
  MemoryRecords,
  type Records,
  recordAwake,
  refusal,
  type RoomClass,
  runTicks,
  SeatLimits,
  Seats,
  totals,
  withinLogBudget,
} from "../src/server/internal.js";
import type { Rules } from "../src/world/index.js";
import { kindsOf } from "../src/world/internal.js";
import { type HostedGame, type RoomSettings, rulesOf } from "./hosted-game.js";

const NO_FRAMES = new FrameQueue();
/** A close frame holds 123 bytes. A character that is cut in half is replaced by one of 3 bytes. */
const REASON_BYTES = 120;

/** Defines a game's room on a server, and has its rooms kept if `settings.state` is given. */
export async function defineGameRoom(
  server: Server,
  name: string,
  game: HostedGame,
  settings: RoomSettings,
): Promise<RegisteredHandler> {
  const { state, reconnectSeconds } = settings;
  if (state !== undefined && reconnectSeconds === 0)
    throw new Error("Kept rooms need reconnectSeconds above 0, or a restored room would have nobody to wait for.");
  const keeper = state === undefined ? undefined : await keepGame(server, state, name, game);
  return server.define(name, gameRoom(game, settings, keeper));
}

/** The Room class for a game. It only connects Colyseus's clients to a Session. */
export function gameRoom(game: HostedGame, settings: RoomSettings, keeper?: Keeper): RoomClass {
  if (!keeper && hasCharacters(game.rules))
    log.warn({ game: game.rules.data.name }, "Rooms are not kept, so characters last only as long as this process.");
  const records: Records = keeper?.records ?? new MemoryRecords();
  // A class learns its name only when a room is made.
  const servicesByName = new Map<string, GameServices>();
  const servicesOf = (name: string): GameServices => {
    if (!servicesByName.has(name))
      servicesByName.set(name, {
        game,
        characters: new Characters(records, name),
        directory: new Directory(name, keeper, records),
      });
    return servicesByName.get(name)!;
  };

  return class GameRoom extends Room<{ state: GameState; input: Input }> implements RemoteRoom<Visitor> {
    /** This only tells clients the schema. Their frames go to `queues`. */
    override inputs = this.defineInput(Input, { bufferMaxSize: 0 });
    private readonly queues = new Map<string, FrameQueue>();
    private readonly predicting = new Set<string>();
    private readonly limits = new Map<string, SeatLimits>();
    private session!: Session;
    private seats!: Seats;
    private doors!: Doors;
    private spectators!: Spectators;
    private kept: KeptRoom | undefined;
    private npcs = 0;
    private isLockedBySession = false;
    private isEnding = false;

    override async onCreate(options?: object) {
      const kept = (this.kept = keeper && new KeptRoom(keeper, this));
      const saved = kept?.saved;
      this.seats = new Seats(
        this,
        RESUME_PREFIX,
        SCHEMA_VERSION,
        () => !!kept && (kept.hasMoved || kept.isCheckingLease),
      );
      const { map = game.rules.data.mapName, instance } = saved
        ? { map: saved.world.game.mapName, instance: saved.instance }
        : await siteOfNewRoom(options);
      const rules = await rulesOf(game.rules, map, saved, settings.seed);
      const session = (this.session = this.createSession(rules, saved, instance !== undefined));
      this.openDoors({ map, instance });
      this.spectators = new Spectators(this, session);
      this.state = session.state;
      game.sessions.add(session);
      this.listen();

      if (saved) {
        await session.ready;
        this.countNpcs(session.world.npcCount);
        for (const id of session.world.players.keys())
          this.seats.restore(saved.seats.find((seat) => seat.id === id) ?? { id, tokenHashes: [] });
      }
      this.maxClients = session.rules.data.maxPlayers;
      // Colyseus matches newcomers only with the first map. The others are reached by travel.
      const isPrivate = instance !== undefined || map !== game.rules.data.mapName;
      const metadata = { map, site: siteKey({ map, instance }), watchable: this.spectators.isWatchable };
      await this.setMatchmaking({ metadata, private: isPrivate });
      await this.followLock();
      const firstWrite = session.ready.then(() => kept?.start(session, this.seats, instance));
      if (saved) await firstWrite;
      this.startTicking();
      void session.ready.then(() => showRoom(this, session.inspector));
      const hasMaps = (game.rules.maps?.size ?? 0) > 1;
      const context = { room: this.roomId, game: this.roomName, ...(hasMaps && { map }), seed: session.seed };
      if (saved) log.info({ ...context, tick: session.world.tick }, "Room restored.");
      else log.info(context, "Room opened.");
    }

    /** Colyseus calls this with a serializer of its own when the state is set. */
    override setSerializer() {
      super.setSerializer(this.session.serializer);
    }

    private openDoors(site: Site) {
      this.doors = doorsOf(this, site, this.session, servicesOf(this.roomName), {
        flush: async () => (this.kept ? this.kept.flush({ worldOnly: true, isPatient: true }) : true),
        warn: (message) => void (withinLogBudget() && log.warn({ room: this.roomId }, "%s", message)),
      });
    }

    expectVisitor(listing: IRoomCache, visitor: Visitor) {
      return this.doors.entrance.expect(listing, visitor);
    }

    releaseCharacter(key: string, epoch: number) {
      return this.doors.custody.release(key, epoch);
    }

    private createSession(rules: Rules, saved: SavedRoom | undefined, isPrivate: boolean): Session {
      const { spawns, name } = rules.data;
      const { npcs, record, seed, reconnectSeconds } = settings;
      const context = { room: this.roomId, game: name };
      const claimNpcs = (count: number) => {
        if (totals.npcs + count > settings.maxNpcs) throw fullError("maxNpcs", settings.maxNpcs);
        this.countNpcs(this.npcs + count);
      };
      const npcKinds = kindsOf(rules.data, "npc").map(([, kind]) => kind.name);
      const asked = saved ? saved.world.npcs : npcs;
      claimNpcs(asked ?? spawns.filter(({ kind }) => npcKinds.includes(kind)).length);

      return new Session(rules, {
        saved,
        seed,
        npcs,
        claimNpcs,
        source: game,
        tickMs: () => loopOf(this)?.tickMs ?? 0,
        maxInView: settings.maxViewEntities,
        seatTerms: { reconnectSeconds, kept: this.kept !== undefined, ...(isPrivate && { isPrivate }) },
        keep: this.kept && (() => this.kept!.flush({ worldOnly: true })),
        queueOf: (player) => this.queues.get(player) ?? NO_FRAMES,
        onFault: (entity, { message, moves, error }) => {
          totals.faults++;
          if (withinLogBudget()) log.error({ ...context, entity, moves, err: error }, "%s", message);
        },
        onWarning: (message, error) => {
          if (withinLogBudget()) log.warn({ ...context, err: error }, "%s", message);
        },
        record:
          record === undefined
            ? undefined
            : {
                nextFile: (part) => join(record, recordingName(name, this.roomId, part)),
                onStop: (error) => log.error(context, "Recording stopped, and the room goes on: %s", error.message),
              },
      });
    }

    private startTicking() {
      const { session, kept } = this;
      const { tickRate, patchEvery } = session.rules.data;
      runTicks(this, {
        tickRate,
        patchEvery,
        tick: (lap) => {
          if (kept?.isCheckingLease) return;
          totals.transitions += session.tick(lap);
          recordAwake(session.awakeNpcs);
          if (session.running) this.doors.exit.update();
        },
        beforePatch: () => {
          for (const client of this.clients) this.seats.confirm(client);
          session.beforePatch((player) => this.predicting.has(player));
        },
        afterPatch: () => {
          for (const client of this.clients) {
            const inspection = session.inspector.inspectionFor(client.sessionId);
            if (inspection) client.send("inspection", JSON.stringify(inspection));
          }
          if (this.clients.length > 0 && session.running) this.countNpcs(session.world.npcCount);
          this.followMatch();
        },
      });
    }

    private listen() {
      const { session } = this;
      const limitsOf = (client: Client) => this.limits.get(client.sessionId) ?? this.spectators.limitsOf(client)!;
      this.onMessage("fire", (client, request: unknown) => {
        if (this.spectators.has(client)) return { error: "A spectator cannot send commands." };
        if (!session.has(client.sessionId)) return { error: "The player is on its way into or out of this room." };
        const error = limitsOf(client).refuseCommand();
        return error ? { error } : session.fire(client.sessionId, request);
      });
      this.onMessage("describe", (client) =>
        limitsOf(client).describe(client, session.info.json, () => client.send("description", session.info.json)),
      );
      this.onMessage("game", (client) =>
        limitsOf(client).describe(client, session.info.json, () => {
          if (this.limits.has(client.sessionId)) this.predicting.add(client.sessionId);
          if (session.has(client.sessionId)) session.projection.resendCheckpoint(client.sessionId);
          return session.info.json;
        }),
      );
      this.onMessage("admin", async (client, message?: { token?: unknown }) => {
        const allowed = isToken(message?.token, settings.adminToken) && session.has(client.sessionId);
        return JSON.stringify(
          allowed
            ? await session.inspector.handle(client.sessionId, message)
            : { error: refusal("admin", "This needs the admin token.") },
        );
      });
    }

    /** Locks or closes the room as the match asks. It runs after a patch, so that clients first see the state that asked. */
    private followMatch() {
      const { ending } = this.session;
      void this.followLock();
      if (!ending || this.isEnding || this.kept?.hasMoved) return;
      this.isEnding = true;
      const code = ending.isFault ? CloseCode.WITH_ERROR : CloseCode.CONSENTED;
      const reason = Buffer.from(ending.reason).subarray(0, REASON_BYTES).toString();
      for (const client of this.clients) client.leave(code, reason);
      this.spectators.close(false, reason);
      void this.disconnect(code);
    }

    private async followLock() {
      if (this.session.isLocked === this.isLockedBySession) return;
      this.isLockedBySession = this.session.isLocked;
      await (this.isLockedBySession ? this.lock() : this.unlock());
    }

    private countNpcs(npcs: number) {
      totals.npcs += npcs - this.npcs;
      this.npcs = npcs;
    }

    override async onJoin(client: Client, options: unknown) {
      if (this.spectators.has(client)) return this.spectators.join(client, options);
      await this.doors.entrance.join(client, options);
      await this.takeSeat(client);
    }

    override onReconnect(client: Client) {
      // Its player has travelled, or has been taken over, while it was away.
      if (!this.session.has(client.sessionId)) return client.leave(TravelCode.Left, "This player has left the room.");
      this.session.setConnected(client.sessionId, true);
      this.doors.entrance.welcome(client);
      return this.takeSeat(client);
    }

    /** A client is not given its token until that has been stored. */
    private async takeSeat(client: Client) {
      const queue = new FrameQueue();
      this.queues.set(client.sessionId, queue);
      divertInputs(client, queue);
      if (!this.limits.has(client.sessionId)) this.limits.set(client.sessionId, new SeatLimits());
      this.seats.take(client);
      await this.kept?.flush();
    }

    override onDrop(client: Client, code?: number) {
      if (!this.session.has(client.sessionId)) return;
      this.queues.delete(client.sessionId);
      this.session.drop(client.sessionId);
      // Error codes may reconnect too: Colyseus uses one to close an old socket whose client is back on a new one.
      if (code !== CloseCode.SERVER_SHUTDOWN && !this.isEnding) this.seats.hold(client, settings.reconnectSeconds);
    }

    override async onLeave(client: Client) {
      // In a room that has moved, the player is still there.
      if (this.kept && !(await this.kept.isOurs())) return;
      this.seats.free(client);
      this.queues.delete(client.sessionId);
      this.predicting.delete(client.sessionId);
      this.limits.delete(client.sessionId);
      if (this.session.has(client.sessionId)) this.session.leave(client.sessionId);
      this.doors.entrance.forget(client.sessionId);
      await this.doors.exit.finish();
    }

    override async onDispose() {
      this.countNpcs(0);
      this.spectators?.close(this.kept?.hasMoved ?? false);
      // A room that is deleted from the store must have given back every character.
      await this.doors?.exit.close();
      this.kept?.end();
      if (!game.sessions.delete(this.session)) return;
      await this.session.close();
      log.info({ room: this.roomId }, this.kept?.hasMoved ? "Room stopped for a move." : "Room closed.");
    }
  };
}
