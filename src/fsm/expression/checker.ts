import type jsep from "jsep";
import type { Context } from "../define/context.js";
import { Mistake, quote } from "../define/problems.js";
import { describeType, type Type } from "../values/types.js";
import { asType, type Node, type QueryForm } from "./node.js";
import { print } from "./print.js";
import type { Query } from "./vocabulary.js";

export const HINT = "Use params, tuning, numbers, 'text', + - * / %, comparisons, and, or, not, ? : and functions.";

/** What the parts of the type check share while they go through the text of one expression. */
export class Checker {
  /** The parameters of the arrow functions that are open, the innermost last. */
  readonly locals: { name: string; type: Type }[] = [];

  constructor(
    readonly text: string,
    readonly context: Context,
    private readonly checkTree: (tree: jsep.CoreExpression, checker: Checker) => Node,
  ) {}

  check(tree: jsep.Expression): Node {
    return this.checkTree(tree as jsep.CoreExpression, this);
  }

  /** `check` for what should be of this type. Where that is text, an unknown name has most likely lost its quotes. */
  checkFor(type: Type, tree: jsep.Expression): Node {
    try {
      return this.check(tree);
    } catch (error) {
      const isWord = type.kind === "text" && tree.type === "Identifier";
      if (!isWord || !(error instanceof Mistake)) throw error;
      throw lostQuotes(error, `If it is text, write '${tree.name as string}'.`);
    }
  }

  /** `user` is the operator or function that needs it. */
  need(node: Node, type: Type, user: string): Node {
    return asType(node, type) ?? this.refuse(node, describeType(type), user, remedyFor(node, type));
  }

  refuse(node: Node, wanted: string, user: string, remedy: string): never {
    throw new Mistake(`In ${quote(this.text)}, ${quote(user)} needs ${wanted}, and ${print(node)} is not.`, remedy);
  }

  unreadable(remedy = HINT): Mistake {
    return new Mistake(`Cannot read ${quote(this.text)}.`, remedy);
  }

  local(name: string): Node | undefined {
    const index = this.locals.findLastIndex((local) => local.name === name);
    return index < 0 ? undefined : { kind: "local", name, index, type: this.locals[index].type, values: [] };
  }

  query(form: QueryForm, name: string, query: Query, values: Node[], names: string[] = []): Node {
    this.context.model.queries.push({ form, name, names, query, site: this.context.site });
    return { kind: "query", form, name, query, values, type: query.type };
  }
}

/** The mistake of an unknown word where text is wanted. Quotes are the likelier remedy, so a name that is near comes second. */
export function lostQuotes({ message, remedy }: Mistake, quotes: string): Mistake {
  return new Mistake(message, remedy.startsWith("Did you mean") ? `${quotes} Or d${remedy.slice(1)}` : quotes);
}

function remedyFor(node: Node, wanted: Type): string {
  const [has, wants] = [node.type.kind, wanted.kind];
  if (has === "number" && wants === "boolean") return `Compare it in brackets, as in (${print(node)} > 0).`;
  if (has === "boolean" && wants === "number") return "Join conditions with and, or, not.";
  if (has === "list" || has === "map") return `It is ${describeType(node.type)}. Read an element, or its size.`;
  return `It is ${describeType(node.type)}.`;
}
