import { basename } from "node:path";
import { Document, isMap, isScalar, visit } from "yaml";
import { DefinitionError, type Problem } from "../../fsm/index.js";
import { oneLine } from "../../fsm/internal.js";
import { defineWorldMachine } from "../../world/internal.js";
import { MAX_BYTES } from "../source/document.js";
import { refuse } from "./asset.js";
import { readController } from "./controller.js";
import { Converter } from "./convert.js";
import { ImportWarnings } from "./notes.js";

/** A Unity Animator controller as a machine's YAML. Throws a `DefinitionError` for a file that cannot become one. */
export function importController(file: string): { yaml: string; warnings: Problem[] } {
  const notes = new ImportWarnings();
  const document = documentOf(new Converter(readController(file, notes), file, notes).convert());
  document.commentBefore = ` Imported from ${oneLine(basename(file))}.`;
  const yaml = document.toString({ lineWidth: 0, nullStr: "" });
  if (Buffer.byteLength(yaml) > MAX_BYTES)
    refuse({ file }, `The machine would be larger than ${MAX_BYTES / 1024} KiB.`, "Split the controller.");
  try {
    defineWorldMachine(document.toJS());
  } catch (error) {
    if (!(error instanceof DefinitionError)) throw error;
    throw new DefinitionError(error.problems.map((problem) => ({ ...problem, file })));
  }
  return { yaml, warnings: notes.warnings(file) };
}

/** The definition as a YAML document, with one line for each transition, action and trigger. */
function documentOf(definition: object): Document {
  const document = new Document(definition, { aliasDuplicateObjects: false });
  visit(document, {
    Seq(_, list) {
      for (const item of list.items) if (isMap(item)) item.flow = true;
    },
  });
  const tuning = document.get("tuning");
  if (isMap(tuning)) tuning.commentBefore = " These are guesses. Fill in the real times.";
  for (const { key } of isMap(document.contents) ? document.contents.items : [])
    if (isScalar(key) && ["any", "states", "regions"].includes(key.value as string)) key.spaceBefore = true;
  return document;
}
