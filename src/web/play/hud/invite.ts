import { encode } from "uqr";
import type { Game } from "../../../client/index.js";
import { byId, html, setText, svg } from "../../dom.js";
import { addressOf, tokens, type Site } from "../join/site.js";
import { onArrival } from "../join/travel.js";
import { toast } from "./toast.js";

const THIS_MACHINE = /^((.+\.)?localhost|127\.[\d.]+|\[::1?\]|0\.0\.0\.0)$/;

/** The hosts by which a friend can reach this server, and what to say of them. */
async function findHosts({ root }: Site, place: string): Promise<{ hosts: string[]; note: string }> {
  const { hostname } = location;
  if (!THIS_MACHINE.test(hostname)) return { hosts: [hostname], note: `This link leads to ${place}.` };
  const hosts: unknown = await fetch(new URL("lan", root))
    .then((response) => response.json())
    .catch(() => undefined);
  if (Array.isArray(hosts) && hosts.length > 0)
    return { hosts, note: `This link leads to ${place}, for a friend on the same network.` };
  const remedy = Array.isArray(hosts)
    ? "To let a friend in, start the server with --host 0.0.0.0."
    : "For a friend, open this page by the computer's address on your network, and invite from there.";
  return { hosts: [], note: `This link works only on this computer. ${remedy}` };
}

function qrCode(text: string): SVGElement {
  const { data, size } = encode(text, { border: 3 });
  const squares = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : "")));
  const attributes = { viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": "The link as a QR code" };
  return svg("svg", attributes, svg("path", { d: squares.join("") }));
}

/** Over plain HTTP a browser has no `navigator.clipboard`. */
async function copy(field: HTMLInputElement): Promise<boolean> {
  field.select();
  try {
    await navigator.clipboard.writeText(field.value);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}

export function offerInvite(site: Site, game: Game): void {
  const field = byId<HTMLInputElement>("invite-link");
  const choice = byId<HTMLSelectElement>("invite-hosts");
  const share = byId<HTMLAnchorElement>("share");
  const showLink = () => {
    const url = addressOf({ game: game.room.name, room: game.info.isPrivate ? undefined : game.room.roomId });
    if (choice.value) url.hostname = choice.value;
    field.value = url.href;
    byId("invite-code").replaceChildren(...(choice.value ? [qrCode(url.href)] : []));
    share.hidden = !choice.value;
    // Over plain HTTP a browser has no `navigator.share`, so the link opens a text message or an email.
    share.href = `${matchMedia("(pointer: coarse)").matches ? "sms:?&" : "mailto:?"}body=${encodeURIComponent(url.href)}`;
  };
  choice.onchange = showLink;
  onArrival(game, showLink);
  share.onclick = (event) => {
    if (!navigator.share) return;
    event.preventDefault();
    // It rejects when the player cancels.
    navigator.share({ title: document.title, url: field.value }).catch(() => {});
  };
  byId("copy").onclick = async () => toast((await copy(field)) ? "Copied." : "Copy it by hand.", "copied");
  byId("open-invite").onclick = async () => {
    const { hosts, note } = await findHosts(
      site,
      game.info.isPrivate ? "the game, since your room is private" : "your room",
    );
    setText(byId("invite-note"), tokens.has("auth") ? `${note} Your friend needs a token of their own.` : note);
    choice.replaceChildren(...hosts.map((host) => html("option", {}, host)));
    choice.hidden = hosts.length < 2;
    showLink();
    byId<HTMLDialogElement>("invite").showModal();
  };
}
