import type { ListedRoom } from "../../protocol/internal.js";
import { byId, html, rebuild, setText } from "../dom.js";

export function showRooms(rooms: ListedRoom[], current: string | null): void {
  const row = ({ id, name, map, clients, address }: ListedRoom) => {
    // Only its own process can show a room.
    const page = address === undefined ? "" : `${location.protocol}//${address}/inspector/`;
    const href = `${page}?${new URLSearchParams({ room: id })}${location.hash}`;
    const details = [map, id, `${clients} ${clients === 1 ? "client" : "clients"}`, address].filter(Boolean);
    return html(
      "li",
      {},
      html("a", { href, ariaCurrent: id === current ? "page" : null }, name, html("span", {}, details.join(" · "))),
    );
  };
  rebuild(byId("rooms"), rooms, () =>
    rooms.length > 0 ? rooms.map(row) : [html("li", {}, "No room is open. One opens when a player joins.")],
  );
  const shown = rooms.find(({ id }) => id === current);
  setText(byId("room-name"), `Rooms (${rooms.length})${shown ? ` · ${shown.name} ${shown.id}` : ""}`);
}
