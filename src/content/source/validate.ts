import type { z } from "zod";
import { quote, suggest } from "../../fsm/internal.js";
import type { SourceLocation, Sources } from "./sources.js";

const MAX_ISSUES = 50;

/** Parses `data`, or reports each thing wrong with it at the location that `locationOf` gives for its path. */
export function validate<T>(
  schema: z.ZodType<T>,
  data: unknown,
  locationOf: (path: PropertyKey[]) => SourceLocation | undefined,
  sources: Sources,
  remedy: string,
): T | undefined {
  const result = schema.safeParse(data, { reportInput: true });
  for (const issue of result.error?.issues.flatMap(withinUnion).slice(0, MAX_ISSUES) ?? []) {
    const path = issue.path.join(".") || "The file";
    if (issue.code === "unrecognized_keys") {
      for (const key of issue.keys.slice(0, MAX_ISSUES)) {
        sources.error(
          locationOf([...issue.path, key]),
          `Unknown key ${quote(key)}.`,
          suggest(key, keysAt(schema, issue.path)).replace(/^Use/, "Check its indentation, or use"),
        );
      }
    } else if (issue.input === undefined) {
      sources.error(locationOf(issue.path), `${path} is missing.`, remedy);
    } else if (issue.input === null) {
      sources.error(
        locationOf(issue.path),
        `${path} is empty.`,
        "Remove it, or give it a value, indented if on the lines below.",
      );
    } else if (
      typeof issue.input === "string" &&
      /^-?\d+(\.\d+)?$/.test(issue.input) &&
      issue.code === "invalid_type" &&
      issue.expected === "number"
    ) {
      sources.error(locationOf(issue.path), `${path} is the text ${quote(issue.input)}.`, "Remove the quotes.");
    } else if (issue.code === "invalid_value") {
      sources.error(
        locationOf(issue.path),
        `${path} is ${quote(issue.input)}.`,
        suggest(issue.input, issue.values.map(String)),
      );
    } else {
      const { message } = issue.code === "invalid_key" ? issue.issues[0] : issue;
      sources.error(
        locationOf(issue.path),
        `${path} is ${quote(issue.input)}: ${message.replace("Invalid input: ", "")}.`,
        remedy,
      );
    }
  }
  return result.data;
}

/** If a map of settings is wrong where a name would do as well, the mistake is within the map. */
function withinUnion(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  if (issue.code !== "invalid_union") return [issue];
  const isInside = ({ path, code }: z.core.$ZodIssue) => path.length > 0 || code === "unrecognized_keys";
  const inside = issue.errors.filter((issues) => issues.every(isInside));
  if (inside.length !== 1) return [issue];
  return inside[0].flatMap((inner) => withinUnion({ ...inner, path: [...issue.path, ...inner.path] }));
}

interface Parts {
  shape?: Record<PropertyKey, z.ZodType>;
  innerType?: z.ZodType;
  element?: z.ZodType;
  valueType?: z.ZodType;
  options?: z.ZodType[];
}

function keysAt(schema: z.ZodType | undefined, path: PropertyKey[]): string[] {
  const { shape, innerType, element, valueType, options } = (schema?.def ?? {}) as Parts;
  if (innerType) return keysAt(innerType, path);
  if (options) return options.flatMap((option) => keysAt(option, path));
  if (path.length === 0) return Object.keys(shape ?? {});
  return keysAt(element ?? valueType ?? shape?.[path[0]], path.slice(1));
}
