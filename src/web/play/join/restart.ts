import type { Game } from "../../../client/index.js";
import { addressOf, findSite } from "./site.js";
import { recall } from "./tab-storage.js";

const RETRY_MS = 1000;

/** How the page is to join once it has loaded again. */
export interface JoinPlan {
  game?: string;
  /** The room to return to. If it has ended, another is joined. */
  room?: string;
  /** With a choice, the form is skipped. With "ask" it is shown, even for a game that would start at once. */
  choice?: JoinChoice | "ask";
  /** The room to watch. */
  watch?: string;
}

export interface JoinChoice {
  kind?: string;
  name?: string;
  guestKey?: string;
}

/** The plan that was stored before the page reloaded. It is used once, so that a manual reload keeps the player. */
export function takePlan(): JoinPlan | undefined {
  const plan: JoinPlan | undefined = history.state?.plan;
  history.replaceState(null, "");
  return plan;
}

/** Whether the player has chosen to join afresh. */
export function hasPlan(): boolean {
  return history.state?.plan !== undefined;
}

/** A plan that comes back as the same guest character, or else joins the same room with the same class and name. */
export function planFor({ room, guestKey, me, info, isSpectator }: Game): JoinPlan {
  if (isSpectator) return { game: room.name };
  if (guestKey) return { game: room.name, choice: { guestKey } };
  const choice = { kind: me.kind, name: recall("name") };
  return { game: room.name, room: info.isPrivate ? undefined : room.roomId, choice };
}

/**
 * Loads the page again once the server answers, since until then the browser would show its own error page. With no
 * plan it keeps the address. It is called off if `isWanted` turns false.
 */
export async function restart(plan?: JoinPlan, isWanted = () => true): Promise<void> {
  while (isWanted() && !(await findSite().catch(() => false)))
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  if (!isWanted()) return;
  if (plan) history.replaceState({ plan }, "", addressOf({ game: plan.game, watch: plan.watch }).href + location.hash);
  location.reload();
}

/** A button that restarts the page. */
export interface RecoveryAction {
  label: string;
  plan?: JoinPlan;
  /** Whether waiting is the better choice, in which case the button is not highlighted. */
  isLastResort?: boolean;
}
