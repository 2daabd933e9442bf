import { Client, ErrorCode, ServerError } from "@colyseus/sdk";
import { connect, type ConnectOptions, type Game } from "../../../client/index.js";
import { toast } from "../hud/toast.js";
import { tabCharacter } from "./characters.js";
import { ask, offerToWatch } from "./form.js";
import { explain, isCharacterLost, isRoomUnavailable, NoSuchGame } from "./refusals.js";
import { type JoinChoice, takePlan } from "./restart.js";
import { savedSeat } from "./seat.js";
import { addressOf, describe, type Listing, tokens, type Site, urlOf } from "./site.js";
import { recall } from "./tab-storage.js";

let watchable: string | undefined;

/** The room of the invitation, if it takes spectators. */
export function watchableRoom(): string | undefined {
  return watchable;
}

/** Joins the game, or joins or watches the room, in the page's address. */
export async function enter(site: Site): Promise<Game> {
  const query = new URLSearchParams(location.search);
  const plan = takePlan();
  const asked = query.get("game") ?? site.games[0];
  const invitedTo = query.get("room") || undefined;
  if (!site.games.includes(asked)) throw new NoSuchGame(`There is no game "${asked}" here.`);
  const watched = query.get("watch") || undefined;
  const listing = await describe(asked, watched ?? invitedTo);
  const setGame = (game: string) => {
    document.title = `${game} · Tickstate`;
    if (game !== asked)
      history.replaceState(null, "", addressOf({ game, room: invitedTo, watch: watched }).href + location.hash);
  };
  setGame(listing.name);
  if (watched) return takeSeat(site, listing, { roomId: watched, spectate: true });
  watchable = listing.isRoomWatchable ? invitedTo : undefined;
  if (watchable) offerToWatch({ game: listing.name, watch: watchable });
  const guestKey = listing.hasCharacters && !tokens.has("auth") ? tabCharacter(listing.name) : undefined;
  const seat = plan ? undefined : savedSeat();
  const resumed = seat && (await resume(site, listing, seat, guestKey));
  if (resumed) return resumed;

  const join = async (choice: JoinChoice) => {
    const game = await (invitedTo
      ? takeSeat(site, listing, { ...choice, roomId: invitedTo })
      : joinAny(site, listing, choice, plan?.room));
    if (invitedTo && game.room.roomId !== invitedTo) toast("That room is on another map, so you must travel there.");
    // A kept room that was between processes had no listing.
    setGame(game.room.name);
    return game;
  };
  const choice = plan?.choice ?? (seat && guestKey ? { guestKey } : undefined);
  if (typeof choice === "object") {
    return join(choice).catch((error: Error) => {
      if (!choice.guestKey || !isCharacterLost(error)) throw error;
      return ask(listing, join, { choice, error });
    });
  }
  const { kinds, match, world, hasCharacters } = listing;
  const wantsName = choice === "ask" || hasCharacters || invitedTo !== undefined;
  const needsForm = kinds.length > 1 || match || world === "none" || wantsName;
  if (!needsForm) return join({ name: recall("name") });
  if (listing.isRoomLocked) throw new ServerError(ErrorCode.MATCHMAKE_INVALID_ROOM_ID, "The room is full.");
  if (invitedTo) await throwIfEnded(site, invitedTo);
  return ask(listing, join);
}

/**
 * A reconnection with no token takes no seat, and is always refused. The refusal tells whether the room exists, on any
 * process of a cluster, and the server holds it back while a kept room is between processes.
 */
async function throwIfEnded(site: Site, roomId: string): Promise<void> {
  try {
    await new Client(site.root).http.post(`/matchmake/reconnect/${encodeURIComponent(roomId)}`, { body: {} });
  } catch (error) {
    const { data } = error as ServerError;
    if (data?.code === ErrorCode.MATCHMAKE_INVALID_ROOM_ID) throw new ServerError(data.code, data.error);
  }
}

function takeSeat(site: Site, { name }: Listing, options: ConnectOptions): Promise<Game> {
  return connect(site.root, name, {
    ...options,
    authToken: tokens.get("auth") ?? undefined,
    code: (version, game) => import(/* @vite-ignore */ urlOf(game, `/shared.js?version=${version}`)),
  });
}

/** Takes back the player that this tab had before it was reloaded, if the room still holds its seat. */
async function resume(site: Site, listing: Listing, token: string, guestKey?: string): Promise<Game | undefined> {
  try {
    return await takeSeat(site, listing, { resume: token, guestKey });
  } catch (error) {
    if ((error as ServerError).code !== ErrorCode.MATCHMAKE_EXPIRED) throw error;
    if (!listing.hasCharacters) toast("Your place was no longer held, so you start afresh.");
    return undefined;
  }
}

/** Joins the room that the player was in if it can, and says so when it has to be another. */
async function joinAny(site: Site, listing: Listing, choice: JoinChoice, lastRoom?: string): Promise<Game> {
  let news = "";
  try {
    if (lastRoom) return await takeSeat(site, listing, { ...choice, roomId: lastRoom });
  } catch (error) {
    if (!isRoomUnavailable(error as Error)) throw error;
    news = `${explain(error as Error)} You are in another.`;
  }
  const { isFull } = await describe(listing.name);
  const game = await takeSeat(site, listing, { ...choice });
  if (isFull && game.players.size === 1) news ||= "Every room was full or locked, so you are in a new one.";
  if (news) toast(news);
  return game;
}
