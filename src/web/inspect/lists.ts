import type { ListedKind, ListedRoom } from "../../protocol/internal.js";
import { byId, html, rebuild, setText } from "../dom.js";

export function showRooms(rooms: ListedRoom[], current: string | null): void {
  const row = ({ id, name, clients }: ListedRoom) => {
    const href = `?${new URLSearchParams({ room: id })}${location.hash}`;
    const detail = html("span", {}, `${id} · ${clients} ${clients === 1 ? "client" : "clients"}`);
    return html("li", {}, html("a", { href, ariaCurrent: id === current ? "page" : null }, name, detail));
  };
  rebuild(byId("rooms"), rooms, () =>
    rooms.length > 0 ? rooms.map(row) : [html("li", {}, "No inspected room is open.")],
  );
}

/** The buttons stay while their states change, so that a click or the focus is not lost. */
export function showInstances(kinds: ListedKind[], selected: string | undefined, select: (name: string) => void): void {
  const row = ({ name }: { name: string }) =>
    html("li", {}, html("button", { value: name, onclick: () => select(name) }, name, html("span")));
  const list = byId("instances");
  rebuild(
    list,
    kinds.map(({ kind, instances, hasMore }) => [kind, hasMore, instances.map(({ name }) => name)]),
    () =>
      kinds.flatMap(({ kind, instances, hasMore }) => [
        html("h2", {}, kind),
        html("ul", {}, ...instances.map(row)),
        html("p", {}, hasMore ? "There are more. Search to find one." : instances.length === 0 ? "None." : ""),
      ]),
  );
  const instances = kinds.flatMap((kind) => kind.instances);
  list.querySelectorAll("button").forEach((button, index) => {
    const { name, states, frozen } = instances[index];
    button.ariaCurrent = name === selected ? "true" : null;
    setText(button.querySelector("span")!, `${states.join(", ")}${frozen ? " (frozen)" : ""}`);
  });
}
