/* The page at /inspector. */
import type { Inspection } from "../../protocol/internal.js";
import { byId, setText } from "../dom.js";
import type { Spectator } from "../spectator.js";
import { Api, Unauthorized } from "./api.js";
import { Inspector } from "./panel/inspector.js";
import type { AdminConnection } from "./connection.js";
import { showRooms } from "./rooms.js";
import { TimelineBar } from "./timeline.js";

const REFRESH_MS = 1000;
/** The server lets go of a viewer that sends nothing. */
const PING_MS = 2000;

/** The token is in the fragment, which a browser sends to no server and no proxy's log. */
const api = new Api(new URLSearchParams(location.hash.slice(1)).get("token") ?? "");
const room = new URLSearchParams(location.search).get("room");
let inspector: Inspector | undefined;
let view: Spectator | undefined;
let bar: TimelineBar | undefined;
let viewer = "";
let isWatching = false;

function showNotice(text: string): void {
  setText(byId("notice"), text);
  byId("notice").hidden = !text;
}

const connection: AdminConnection = {
  request: (request) =>
    isWatching ? api.request(room!, viewer, request) : Promise.reject(new Error("The room is not connected.")),
  spawnPoint: () => view?.centre,
  onSelect: (entity) => view?.select(entity),
  async onOpen(reply) {
    if (!reply.game) return;
    // Only a game has a world to draw.
    const { Spectator } = await import("../spectator.js");
    view ??= new Spectator(byId("view"), connection, (entity) => void inspector!.select(entity));
    view.useGame(reply);
    // For the browser's console.
    Object.assign(window, { tickstate: { inspector, view } });
  },
};

function showTimeline(inspection: Inspection): void {
  if (!inspection.timeline) return;
  if (!bar) {
    bar = new TimelineBar(inspector!.ask);
    byId("view").after(bar.element);
  }
  bar.show(inspection, inspection.timeline);
}

async function watch(room: string): Promise<void> {
  isWatching = true;
  let pingedAt = performance.now();
  try {
    for await (const event of api.events(room)) {
      viewer = event.viewer;
      // Not from a timer, which a tab in the background runs only once a minute.
      if (performance.now() - pingedAt > PING_MS) {
        pingedAt = performance.now();
        void inspector?.ask({ op: "ping" }, { isQuiet: true });
      }
      if (event.inspection) {
        inspector?.show(event.inspection);
        view?.show(event.inspection);
        showTimeline(event.inspection);
      } else if (inspector) {
        void inspector.reopen(inspector.selected);
      } else {
        inspector = new Inspector(connection);
      }
    }
  } finally {
    isWatching = false;
  }
}

async function refresh(): Promise<void> {
  const rooms = await api.rooms();
  showRooms(rooms, room);
  const listed = rooms.find(({ id }) => id === room);
  const isHere = listed !== undefined && listed.address === undefined;
  byId("inspector").inert = !isHere;
  if (!isHere) byId<HTMLDetailsElement>("room-list").open = true;
  // A stream that fails is opened again by the next refresh, which also reports a server that has gone.
  else if (!isWatching) watch(listed.id).catch(console.error);
  if (isHere || room === null) showNotice("");
  else showNotice(listed ? "This room is on another process. Open it from the list." : "This room has closed.");
}

async function keepRefreshing(): Promise<void> {
  try {
    await refresh();
  } catch (error) {
    showNotice((error as Error).message);
    byId("inspector").inert = !isWatching;
    if (error instanceof Unauthorized) {
      byId("login").hidden = false;
      return;
    }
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
