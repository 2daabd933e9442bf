import { describeReferent, type Referent } from "../../../protocol/internal.js";
import { html } from "../../dom.js";

/** The name of whom a ref stands for. The entity's panel selects that one at a click. */
export function linkTo(referent: Referent): HTMLElement | string {
  const [name, value] = [describeReferent(referent), referent.entity];
  return value === undefined ? name : html("button", { className: "link referent", value }, name);
}
