import type { DescribedKind } from "../../client/internal.js";
import { initialOf, type Model } from "../../fsm/internal.js";
import type { CommandForm, FieldInput } from "../../protocol/internal.js";
import type { GameData, WorldView } from "../../world/internal.js";
import { ChoiceFinder } from "./command-choices.js";
import { commandCondition } from "./command-conditions.js";
import { PublicValues } from "./public-values.js";
import { Slots } from "./slots.js";

type Hints = Pick<DescribedKind, "commands" | "forms" | "refs" | "typed">;

/** For each machine, what a page or a bot needs in order to show its values and to offer its commands. */
export function pageHints(data: GameData, world: WorldView, classes: Model[], match?: Model): Map<Model, Hints> {
  const slots = new Slots(world);
  const refs = slots.refs();
  const commandsOf = (me: Model) =>
    (data.commands ?? [])
      .filter((name) => me.triggers.has(name) || match?.triggers.has(name))
      .map((name) => new PublicValues({ me, match }, name))
      .map((known) => ({ known, form: formOf(known, refs.get(known.model)!, data) }));
  const commands = new Map(classes.map((me) => [me, commandsOf(me)]));
  const typed = slots.typed(
    [...commands.values()]
      .flat()
      .flatMap(({ known, form }) =>
        known.fields
          .filter(([key]) => !form.inputs[key].choices)
          .map(([, { name }]): [Model, string] => [known.model, name]),
      ),
  );
  const hintsOf = (model: Model): Hints => ({
    refs: syncedAmong(refs.get(model)!, model),
    typed: syncedAmong(typed.get(model)!, model),
    commands: commands.get(model)?.map(({ known: { command, fields } }) => ({
      name: command,
      fields: Object.fromEntries(fields.map(([key, field]) => [key, initialOf(field)])),
    })),
    forms: commands.has(model)
      ? Object.fromEntries(commands.get(model)!.map(({ known, form }) => [known.command, form]))
      : undefined,
  });
  return new Map([...refs.keys()].map((model) => [model, hintsOf(model)]));
}

function formOf(known: PublicValues, refs: Set<string>, data: GameData): CommandForm {
  const menus = new Set<string>();
  const inputs = known.fields.map(([key, field]): [string, FieldInput] => {
    const { choices, isMenu } = new ChoiceFinder(known, field, refs.has(field.name), data).find();
    if (isMenu) menus.add(key);
    const max = field.type.kind === "text" ? field.type.max : undefined;
    return [key, { max, choices: choices.length > 0 ? choices : undefined }];
  });
  return { inputs: Object.fromEntries(inputs), condition: commandCondition(known, menus) };
}

function syncedAmong(slots: Set<string>, { synced }: Model): string[] | undefined {
  const names = new Set([...synced.keys()].map(({ name }) => name));
  const found = [...slots].filter((slot) => names.has(slot.split(/[[{]/)[0]));
  return found.length > 0 ? found : undefined;
}
