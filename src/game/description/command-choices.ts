import { type Node, type RecordType, someNode, type Transition, type Use, type Variable } from "../../fsm/internal.js";
import type { Choices } from "../../protocol/internal.js";
import { type GameData, teamNames } from "../../world/internal.js";
import type { PublicValues } from "./public-values.js";

const SWAPPED: Record<string, string> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=" };

function nodesIn(node: Node): Node[] {
  return [node, ...node.values.flatMap(nodesIn)];
}

/** Finds what a field of a command can be picked from: what the room file says, or else how the machine uses it. */
export class ChoiceFinder {
  constructor(
    private readonly known: PublicValues,
    private readonly field: Variable,
    private readonly isRef: boolean,
    private readonly data: GameData,
  ) {}

  /** `isMenu` says that the constants with which the field is compared are no secret. */
  find(): { choices: Choices[]; isMenu: boolean } {
    const { choices: written = {} } = this.data;
    const declared = Object.hasOwn(written, this.field.name) ? written[this.field.name] : undefined;
    const inferred = this.infer();
    const constants = inferred.flatMap((choices) => ("values" in choices ? choices.values : []));
    const isMenu = this.isMenu(constants, Array.isArray(declared) ? declared : undefined);
    if (declared !== undefined) return { choices: this.declared(declared), isMenu };
    const distinct = new Map(inferred.map((choices) => [JSON.stringify(choices), choices]));
    return { choices: constants.length > 0 && !isMenu ? [] : [...distinct.values()], isMenu };
  }

  private declared(written: string | (string | number)[]): Choices[] {
    if (Array.isArray(written)) return written.length > 0 ? [{ values: written }] : [];
    const { known, data, field } = this;
    const param = written.startsWith("match.") ? known.param("match", written.slice(6)) : known.param("me", written);
    if (param) {
      const { type } = known.models[param.of]!.params.get(param.param)!;
      const isIndex = type.kind === "list" && field.type.kind === "number" && type.of.kind !== "number";
      return [isIndex ? { ...param, by: "index" } : param];
    }
    const [through, name] = written.split(".");
    if (name !== undefined && known.param("me", through)) return [{ through, param: name }];
    if (data.tables && Object.hasOwn(data.tables, written)) return [this.table(written)];
    // Another class may be the one that syncs it.
    return this.group(written) ?? [];
  }

  /**
   * Constants could be a quiz's answers. They are not if one state takes several by different transitions, and clients are
   * told of them anyway: all are labelled or listed, or one is the field's default.
   */
  private isMenu(constants: (string | number)[], listed: (string | number)[] | undefined): boolean {
    const takers = this.known.takers.filter((taker) =>
      this.required(taker.condition?.node).some((one) => "values" in one),
    );
    if (new Set(takers.map(({ source }) => source)).size === takers.length) return false;
    if (listed) return constants.every((one) => listed.includes(one)) && listed.every((one) => constants.includes(one));
    const { labels = {} } = this.data;
    return constants.includes(this.field.initial as string) || constants.every((one) => Object.hasOwn(labels, one));
  }

  /** Empty if some transition does something with any value at all, as a chat does. */
  private infer(): Choices[] {
    const { takers, model } = this.known;
    if (this.field.type.kind !== "text" && this.field.type.kind !== "number") return [];
    const own = new Set(takers.flatMap(({ uses }) => uses));
    const later = this.used(model.uses.filter((use) => !own.has(use)));
    const found = takers.map((taker) =>
      [this.required(taker.condition?.node), this.used(taker.uses), later].find((one) => one.length > 0),
    );
    return takers.some((taker, index) => !found[index] && this.actsOn(taker)) ? [] : found.flatMap((one) => one ?? []);
  }

  private actsOn({ uses, condition }: Transition): boolean {
    return uses.some(({ node }) => node !== condition?.node && someNode(node, (part) => this.isField(part)));
  }

  /** What the field must be in for a test to hold. */
  private required(test: Node | undefined): Choices[] {
    if (!test) return [];
    const [first, second] = test.values;
    if (test.kind === "element") return this.keysOf(test);
    if (test.kind === "collection" && test.name === "has" && this.isField(second)) return this.membersOf(first);
    if (test.kind !== "binary") return [];
    if (test.operator === "&&" || test.operator === "||") {
      const sides = [this.required(first), this.required(second)].filter((side) => side.length > 0);
      if (test.operator === "||") return sides.length === 2 ? sides.flat() : [];
      // A bag or a hand is shorter than the table of all that could be in it.
      return sides.find((side) => !("table" in side[0])) ?? sides[0] ?? [];
    }
    const swapped = SWAPPED[test.operator] ?? test.operator;
    return [...this.compared(first, test.operator, second), ...this.compared(second, swapped, first)];
  }

  private compared(node: Node, operator: string, other: Node): Choices[] {
    const constant = other.kind === "constant" ? other.value : undefined;
    if (this.isField(node))
      return operator === "==" && typeof constant === "string" && constant !== "" ? [{ values: [constant] }] : [];
    const isPresent =
      operator === "!="
        ? constant === 0 || constant === ""
        : (operator === ">" && !(Number(constant) < 0)) || (operator === ">=" && !(Number(constant) <= 0));
    return isPresent ? this.keysOf(node) : [];
  }

  /** The likeliest source that these expressions suggest. */
  private used(uses: Use[]): Choices[] {
    const lookups = uses.flatMap(({ node }) => nodesIn(node)).filter((node) => this.isLookup(node));
    const taken = uses.flatMap(({ node, change, argument }) => {
      if (change?.action === "remove" && this.isField(node)) return this.membersOf(change.target);
      const isSpent = change?.action === "set" && node.kind === "binary" && node.operator === "-";
      return isSpent ? this.keysOf(change.target) : argument?.field === "give" ? this.keysOf(node) : [];
    });
    const indexes = lookups.flatMap(({ values: [owner] }): Choices[] => {
      const param = owner.type.kind === "list" && this.known.paramOf(owner);
      return param ? [{ ...param, by: "index" }] : [];
    });
    const tables = lookups.flatMap(({ values: [owner] }) => (this.known.tableOf(owner) ? this.membersOf(owner) : []));
    const isRead = uses.some(({ node }) => someNode(node, (part) => this.isField(part)));
    const entities: Choices[] = this.isRef && isRead ? [{ group: null }] : [];
    const maps = lookups.filter((node) => this.isCatalogue(node)).flatMap((node) => this.keysOf(node));
    return [...taken, ...indexes, ...tables, ...entities, ...maps].slice(0, 1);
  }

  /** A map such as prices. One that the field writes to, or that is compared with a constant, may well lack the key. */
  private isCatalogue({ values: [map] }: Node): boolean {
    const name = JSON.stringify(this.known.paramOf(map));
    const isSame = (node: Node) => this.isLookup(node) && JSON.stringify(this.known.paramOf(node.values[0])) === name;
    const isTested = (node: Node) =>
      node.type.kind === "boolean" &&
      node.values.some(isSame) &&
      (node.kind === "not" || node.values.some(({ kind }) => kind === "constant"));
    return !this.known.model.uses.some(({ node, isPath }) => someNode(node, isPath ? isSame : isTested));
  }

  /** The keys of a synced map, if the node is the field's entry in one. */
  private keysOf(node: Node): Choices[] {
    const param = this.isLookup(node) && node.values[0].type.kind === "map" && this.known.paramOf(node.values[0]);
    return param ? [param] : [];
  }

  private membersOf(collection: Node): Choices[] {
    const [param, table] = [this.known.paramOf(collection), this.known.tableOf(collection)];
    if (param) return [param];
    if (table !== undefined) return [this.table(table)];
    if (collection.kind === "query" && collection.form !== "member" && collection.type.kind === "list")
      return this.group(collection.name) ?? [{ group: null }];
    const values = collection.values.map((node) => (node.kind === "constant" ? node.value : undefined));
    return collection.kind === "literal" && values.every((value) => typeof value === "string") ? [{ values }] : [];
  }

  private table(table: string): Choices {
    const read = this.known.model.uses
      .flatMap(({ node }) => nodesIn(node))
      .flatMap((node) => {
        const [row] = node.values;
        const isCell = node.kind === "field" && this.isLookup(row) && this.known.tableOf(row.values[0]) === table;
        return isCell ? (row.type as RecordType).fields[node.index] : [];
      });
    return { table, columns: [...new Set(read.filter(({ type }) => type.kind === "number").map(({ name }) => name))] };
  }

  /** Clients do not know which table made a kind, so such a group is sent as its kinds. */
  private group(name: string): Choices[] | undefined {
    if (name === "players" || teamNames(this.data).includes(name)) return [{ group: name }];
    const kinds = this.data.kinds.filter((kind) => kind.name === name || kind.group === name);
    return kinds.length > 0 ? kinds.map((kind) => ({ group: kind.name })) : undefined;
  }

  private isLookup(node: Node): boolean {
    return node.kind === "element" && this.isField(node.values[1]);
  }

  private isField(node: Node): boolean {
    return node.kind === "variable" && node.variable === this.field;
  }
}
