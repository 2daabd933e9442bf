import type { Model, Node, Variable } from "../../fsm/internal.js";
import type { ConditionSubject } from "../../protocol/internal.js";

export type Models = { me: Model; match?: Model };

/** Tells which parts of the expressions about a command its sender is sent. */
export class PublicValues {
  readonly of: ConditionSubject;
  /** The machine that takes the command. */
  readonly model: Model;

  constructor(
    readonly models: Models,
    readonly command: string,
  ) {
    this.of = models.me.triggers.has(command) ? "me" : "match";
    this.model = models[this.of]!;
  }

  get trigger() {
    return this.model.triggers.get(this.command)!;
  }

  get takers() {
    return this.model.states.flatMap(({ outgoing }) => outgoing).filter(({ trigger }) => trigger === this.trigger);
  }

  /** The fields that a client fills in. The server tells the match who sent it. */
  get fields(): [string, Variable][] {
    return [...(this.trigger.fields ?? [])].filter(([key]) => key !== "player" || this.of === "me");
  }

  fieldOf(node: Node): string | undefined {
    return node.kind === "variable" ? this.fields.find(([, field]) => field === node.variable)?.[0] : undefined;
  }

  isSender(node: Node): boolean {
    if (node.kind === "query") return this.of === "me" && node.form === "name" && node.name === "self";
    if (node.kind !== "variable" || node.variable.isTuning) return false;
    return node.variable.name === (this.of === "me" ? "ref" : `${this.command}.player`);
  }

  /** The name of the public table that a node is. */
  tableOf(node: Node): string | undefined {
    const { type } = node;
    return node.kind === "query" && type.kind === "map" && !node.query.isRemote ? type.table : undefined;
  }

  /** The synced param that a node is. */
  paramOf(node: Node) {
    if (node.kind === "query" && node.form === "member")
      return this.isSender(node.values[0]) ? this.param("me", node.name) : undefined;
    if (node.kind !== "variable") return undefined;
    const input = this.inputOf(node.variable);
    if (input) return input.form === "." ? this.param("match", input.names[1]) : undefined;
    return node.variable.isTuning ? undefined : this.param(this.of, node.variable.name);
  }

  param(of: ConditionSubject, param: string): { of: ConditionSubject; param: string } | undefined {
    const model = this.models[of];
    const scope = model?.synced.get(model.params.get(param)!);
    // The match has no owner.
    return scope && (of === "me" || scope !== "owner") ? { of, param } : undefined;
  }

  inputOf(variable: Variable) {
    return this.model.inputs.find((input) => input.variable === variable);
  }
}
