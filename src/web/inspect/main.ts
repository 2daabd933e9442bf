/* The page at /inspector. */
import type { RoomEvent } from "../../protocol/internal.js";
import { byId, setText } from "../dom.js";
import { Api, Unauthorized } from "./api.js";
import { Inspector } from "./inspector.js";
import { showInstances, showRooms } from "./lists.js";

const REFRESH_MS = 500;

/** The token is in the fragment, which a browser sends to no server and no proxy's log. */
const api = new Api(new URLSearchParams(location.hash.slice(1)).get("token") ?? "");
const room = new URLSearchParams(location.search).get("room");
let inspector: Inspector | undefined;
let selected: string | undefined;
let isWatching = false;

function showNotice(text: string): void {
  setText(byId("notice"), text);
  byId("notice").hidden = !text;
}

function select(name: string): void {
  selected = name;
  void inspector?.select(name);
}

let latest: RoomEvent;

async function watch(room: string): Promise<void> {
  isWatching = true;
  try {
    for await (latest of api.events(room)) {
      if (latest.inspection) inspector?.show(latest.inspection);
      else if (inspector) void inspector.reopen();
      else
        inspector = new Inspector({
          status: () => latest,
          request: (request) => api.request(room, latest.viewer, request),
          canPause: latest.canPause,
          spawnable: [],
        });
    }
  } finally {
    isWatching = false;
  }
}

async function refresh(): Promise<void> {
  const rooms = await api.rooms();
  showRooms(rooms, room);
  const isOpen = room !== null && rooms.some(({ id }) => id === room);
  byId("browser").hidden = !isOpen;
  byId("inspector").inert = !isOpen;
  if (!isOpen) return showNotice(room === null ? "" : "This room has closed.");
  // A stream that fails is opened again by the next refresh, which also reports a server that has gone.
  if (!isWatching) watch(room).catch(console.error);
  showInstances(await api.instances(room, byId<HTMLInputElement>("search").value), selected, select);
  showNotice("");
}

async function keepRefreshing(): Promise<void> {
  try {
    await refresh();
  } catch (error) {
    showNotice((error as Error).message);
    byId("inspector").inert = !isWatching;
    if (error instanceof Unauthorized) return void (byId("login").hidden = false);
  }
  setTimeout(keepRefreshing, REFRESH_MS);
}

byId("login").onsubmit = (event) => {
  event.preventDefault();
  location.hash = `token=${encodeURIComponent(byId<HTMLInputElement>("token").value.trim())}`;
  location.reload();
};
addEventListener("hashchange", () => location.reload());
void keepRefreshing();
