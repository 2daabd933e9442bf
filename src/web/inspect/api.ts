import type { AdminReply, AdminRequest, ListedRoom, RoomEvent } from "../../protocol/internal.js";

export class Unauthorized extends Error {}

/** Drops queued inspections that a later one replaces, so that a slow page catches up. */
function withoutBacklog(events: RoomEvent[]): RoomEvent[] {
  const isNeeded = ({ inspection }: RoomEvent) =>
    !inspection || inspection.transitions.length > 0 || inspection.restartsLog;
  return events.filter((event) => event === events.at(-1) || isNeeded(event));
}

/** The routes under `/inspector`. */
export class Api {
  constructor(private readonly token: string) {}

  async rooms(): Promise<ListedRoom[]> {
    return (await this.fetch("rooms", {})).json();
  }

  async request(room: string, viewer: string, request: AdminRequest): Promise<AdminReply> {
    return (await this.fetch("requests", { room, viewer }, { method: "POST", body: JSON.stringify(request) })).json();
  }

  /** Ends when the room closes. An EventSource cannot send the token. */
  async *events(room: string): AsyncGenerator<RoomEvent> {
    const reader = (await this.fetch("events", { room })).body!.pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const events = (unfinished + read.value).split("\n\n");
      unfinished = events.pop()!;
      yield* withoutBacklog(events.map((event) => JSON.parse(event.slice("data: ".length))));
    }
  }

  private async fetch(route: string, query: Record<string, string>, init?: RequestInit): Promise<Response> {
    const headers = { Authorization: `Bearer ${encodeURI(this.token)}` };
    const response = await fetch(`${route}?${new URLSearchParams(query)}`, { ...init, headers });
    if (response.ok) return response;
    const { error } = await response.json().catch(() => ({ error: `The server answered ${response.status}.` }));
    throw response.status === 401 ? new Unauthorized(error) : new Error(error);
  }
}
