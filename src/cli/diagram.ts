import { readOneMachine, Sources } from "../content/internal.js";
import { outline, type Outline } from "../fsm/internal.js";
import { scopeFor } from "./files.js";

export async function diagram(file: string, { module }: { module?: string }): Promise<void> {
  const sources = new Sources();
  const scope = sources.assertClean(await scopeFor(file, module, sources));
  const machine = sources.assertClean(await readOneMachine(file, scope, sources));
  console.log(toMermaid(outline(machine)));
}

/** Anything that Mermaid could read as syntax or markup goes as a character code. */
function escape(text: string): string {
  return text.replace(
    /[^\p{L}\p{N} .,()=!+/-]|(?<=-)-|(?<=direction) /giu,
    (character) => `#${character.codePointAt(0)};`,
  );
}

function toMermaid(root: Outline): string {
  const all = (state: Outline): Outline[] => [state, ...state.children.flatMap(all)];
  // Names are only ever labels, since one could be a keyword or hold any character.
  const ids = new Map(all(root).map(({ name }, index) => [name, `s${index}`]));
  const arrows: string[] = [];

  const declare = (state: Outline, indent: string): string[] => {
    const id = ids.get(state.name)!;
    const hasAny = state.children.length > 0 && !state.parallel && state.edges.some(({ priority }) => priority);
    for (const { to, label, priority } of state.edges) {
      const text = escape(priority && !hasAny ? `any, ${label}` : label);
      arrows.push(`  ${priority && hasAny ? `${id}any` : id} --> ${ids.get(to ?? state.name)}${text && ` : ${text}`}`);
    }
    const notes =
      (state.instant ? " (instant)" : "") + (state.task === undefined ? "" : ` (invoke ${escape(state.task)})`);
    const head = `${indent}state "${escape(state.name)}${notes}" as ${id}`;
    if (state.children.length === 0) return [head];
    const inner = `${indent}  `;
    return [
      `${head} {`,
      ...(state.initial === undefined ? [] : [`${inner}[*] --> ${ids.get(state.initial)}`]),
      ...(hasAny ? [`${inner}state "any state" as ${id}any`] : []),
      ...state.children.flatMap((child, index) => [
        ...(state.parallel && index > 0 ? [`${inner}--`] : []),
        ...declare(child, inner),
      ]),
      `${indent}}`,
    ];
  };
  return ["stateDiagram-v2", ...declare(root, "  "), ...arrows].join("\n");
}
