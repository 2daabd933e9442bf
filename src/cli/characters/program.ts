import type { Command } from "commander";
import { setting } from "../flags.js";

const FORCE = ["--force", "take it from a room that has been set aside, as it was when it came in"] as const;
const WHO = ["<character>", "its id, the sub of its owner, or its name"] as const;

const commands = () => import("./commands.js");

export function addCharactersCommands(characters: Command): void {
  const command = (name: string, description: string) =>
    characters
      .command(name)
      .description(description)
      .argument("<game>", "its folder or its name")
      .addOption(
        setting("--state <folder or url>", "the server's store; by default that of --redis, or else .tickstate"),
      )
      .addOption(setting("--redis <url>", "the server's Redis"));

  command("list", "list them all").action(async (game, options) => (await commands()).list(game, options));
  command("show", "print one as JSON")
    .argument(...WHO)
    .action(async (game, who, options) => (await commands()).show(game, who, options));
  command("edit", "change one that is not in play")
    .argument(...WHO)
    .argument("[param=value...]", 'such as gold=100 or "bag={ sword: 1 }"')
    .option("--name <name>", "rename it")
    .option("--map <map>", "put it at the start of this map")
    .option(...FORCE)
    .action(async (game, who, params, options) => (await commands()).edit(game, who, params, options));
  command("delete", "delete one that is not in play")
    .argument(...WHO)
    .option(...FORCE)
    .action(async (game, who, options) => (await commands()).remove(game, who, options));
  command("export", "print them all, one line of JSON each").action(async (game, options) =>
    (await commands()).exportAll(game, options),
  );
  command("import", "restore from an export those that are missing or damaged")
    .argument("<file>")
    .action(async (game, file, options) => (await commands()).importAll(game, file, options));
}
