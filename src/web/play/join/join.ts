import { Client, ErrorCode, ServerError } from "@colyseus/sdk";
import { connect, type ConnectOptions, type Game } from "../../../client/index.js";
import { byId, html, setText } from "../../dom.js";
import { showStatus } from "../hud/connection.js";
import { explain, isRoomUnavailable, NoSuchGame } from "./refusals.js";
import { type JoinChoice, takePlan } from "./restart.js";
import { savedSeat } from "./seat.js";
import { recall, remember } from "./tab-storage.js";
import { addressOf, describe, type Listing, tokens, type Site, urlOf } from "./site.js";
import { toast } from "../hud/toast.js";
import { nameOf } from "../hud/words.js";

/** Joins the game or the room in the page's address. */
export async function enter(site: Site): Promise<Game> {
  const query = new URLSearchParams(location.search);
  const plan = takePlan();
  const asked = query.get("game") ?? site.games[0];
  const invitedTo = query.get("room") || undefined;
  if (!site.games.includes(asked)) throw new NoSuchGame(`There is no game "${asked}" here.`);
  const listing = await describe(asked, invitedTo);
  const setGame = (game: string) => {
    document.title = `${game} · Tickstate`;
    if (game !== asked) history.replaceState(null, "", addressOf({ game, room: invitedTo }).href + location.hash);
  };
  setGame(listing.name);
  const resumed = plan ? undefined : await resume(site, listing);
  if (resumed) return resumed;

  const join = async (choice: JoinChoice) => {
    const game = await (invitedTo
      ? takeSeat(site, listing, { ...choice, roomId: invitedTo })
      : joinAny(site, listing, choice, plan?.room));
    // A kept room that was between processes had no listing.
    setGame(game.room.name);
    return game;
  };
  if (typeof plan?.choice === "object") return join(plan.choice);
  const { kinds, match, world } = listing;
  const wantsName = plan?.choice === "ask" || invitedTo !== undefined;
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
async function resume(site: Site, listing: Listing): Promise<Game | undefined> {
  const token = savedSeat();
  try {
    return token ? await takeSeat(site, listing, { resume: token }) : undefined;
  } catch (error) {
    if ((error as ServerError).code !== ErrorCode.MATCHMAKE_EXPIRED) throw error;
    toast("Your place was no longer held, so you start afresh.");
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
  if ((await describe(listing.name)).isFull) news ||= "Every room was full or locked, so you are in a new one.";
  const game = await takeSeat(site, listing, { ...choice });
  if (news) toast(news);
  return game;
}

/** Asks for a class and a name until a join is accepted, or the room turns out to be full or ended. */
function ask(listing: Listing, join: (choice: JoinChoice) => Promise<Game>): Promise<Game> {
  const form = byId<HTMLFormElement>("join");
  const nameField = byId<HTMLInputElement>("name");
  const option = (kind: string, index: number) =>
    html(
      "label",
      {},
      html("input", { type: "radio", name: "kind", value: kind, checked: index === 0 }),
      nameOf(listing, kind),
    );
  setText(byId("join-title"), nameOf({}, listing.name));
  setText(byId("join-about"), listing.about ?? "");
  byId("classes").append(...listing.kinds.map(option));
  byId("classes").hidden = listing.kinds.length === 1;
  nameField.value = recall("name") ?? "";
  form.hidden = false;
  showStatus();
  // A phone's keyboard would cover the form.
  if (matchMedia("(pointer: fine)").matches) nameField.focus();

  return new Promise<Game>((resolve, reject) => {
    form.onsubmit = async (event) => {
      event.preventDefault();
      const button = form.querySelector("button")!;
      const name = nameField.value.trim() || undefined;
      const kind = listing.kinds.length > 1 ? (new FormData(form).get("kind") as string) : undefined;
      button.disabled = true;
      remember("name", name);
      try {
        resolve(await join({ kind, name }));
      } catch (error) {
        if (isRoomUnavailable(error as Error)) return reject(error);
        setText(byId("join-error"), explain(error as Error));
        button.disabled = false;
      }
    };
  }).finally(() => form.remove());
}
