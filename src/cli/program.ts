import { readFileSync } from "node:fs";
import { Command, CommanderError, Option } from "commander";
import { DEFAULT_LIMITS, DEFAULT_OVERLOAD_SECONDS } from "../server/limits.js";
import { addCharactersCommands } from "./characters/program.js";
import { ReportedFailure } from "./failure.js";
import { listOf, numberFrom, setting } from "./flags.js";
import { defaultGames, PROJECT_TEMPLATES, shipped, shippedGames } from "./paths.js";
import { peerAdvice, requirePeers } from "./peers.js";

const MAX_NPCS = 4_000_000;
const count = (max: number) => numberFrom(1, max);
const npcs = numberFrom(0, MAX_NPCS);
const seed = numberFrom(-(2 ** 31), 2 ** 32 - 1);
const amount = numberFrom(0, 1e9, false);
const moduleFlag = new Option("--module <path>", "the game's own code or its folder, if no room file names it");

/**
 * Runs `tickstate` with these arguments, in the process's working folder, and gives its exit code.
 * It never ends the process. A server goes on running after its code is given.
 */
export async function runCommand(args: string[]): Promise<number> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
    return 0;
  } catch (thrown) {
    // Commander has already printed its help or its error.
    if (thrown instanceof CommanderError) return thrown.exitCode;
    if (thrown instanceof ReportedFailure) return 1;
    const error = thrown as Error;
    console.error(error.name === "DefinitionError" ? error.message : `error: ${peerAdvice(error) ?? error.message}`);
    return 1;
  }
}

export function createProgram(): Command {
  // Hosting platforms set PORT.
  const portVariable = process.env.PORT && !process.env.TICKSTATE_PORT ? "PORT" : "TICKSTATE_PORT";
  const program = new Command("tickstate")
    .description("Authoritative state machines for multiplayer games, on Colyseus.")
    .version(JSON.parse(readFileSync(shipped("package.json"), "utf8")).version)
    .showHelpAfterError("Add --help to see what it takes.")
    // An argument that is quoted back may be a URL with a password.
    .configureOutput({ outputError: (text, write) => write(text.replace(/:\/\/\S*@/g, "://…@")) })
    .exitOverride();

  // Each command loads its code when it is run, so the small ones start quickly.
  const serveCommand = program
    .command("serve")
    .description("host games; each room is named after its folder")
    .argument("[folder...]", "game folders; by default this one if it is a game, or else the shipped games")
    .addHelpText("after", "\nSecrets come from the environment only: TICKSTATE_ADMIN_TOKEN and TICKSTATE_JWT_SECRET.")
    .action(async (folders, options) => {
      const { serve } = await import("../../rooms/serve.js");
      await serve(folders.length > 0 ? folders : await defaultGames(), options);
    });
  for (const option of [
    setting("--port <n>", "port to listen on; 0 for any free one", numberFrom(0, 65535), 2567).env(portVariable),
    setting("--host <address>", "address to listen on", undefined, "127.0.0.1"),
    setting("--npcs <n>", "NPCs in each room, repeating the map as needed", npcs),
    setting("--map <name>", "the map on which new players start; by default the first"),
    setting("--seed <n>", "seed of every room; by default each draws its own", seed),
    new Option("--watch", "give running rooms each machine and module as it is saved"),
    setting("--static <folder>", "serve these files at /, such as a built client; the game's page moves to /play/"),
    setting("--record <folder>", "write a recording of each room"),
    setting("--max-record-bytes <n>", "delete the oldest finished recordings past this size", count(1e15)),
    setting("--origins <list>", "origins of other pages that may connect, or *", listOf(String)),
    setting("--jwt-audience <name>", "what a JWT's aud must name"),
    setting("--jwt-issuer <name>", "what a JWT's iss must be"),
    setting("--state <folder or url>", "keep rooms here; by default in the Redis of --redis, or else in .tickstate"),
    setting("--no-state", "keep no rooms: they end with the process"),
    setting("--redis <url>", "join the cluster on this Redis"),
    setting("--public-address <host:port>", "where clients reach this process"),
    setting("--reconnect-seconds <n>", "how long a dropped player is kept", numberFrom(0, 3600, false), 20),
    setting("--drain-seconds <n>", "how long games go on after SIGTERM or SIGINT", numberFrom(0, 3600, false), 3),
    setting("--log-level <level>", "least level to log", undefined, "info").choices([
      "debug",
      "info",
      "warn",
      "error",
      "silent",
    ]),
    setting("--max-rooms <n>", "rooms in this process", count(1e6), DEFAULT_LIMITS.maxRooms),
    setting("--max-players <n>", "players in this process", count(1e6), DEFAULT_LIMITS.maxPlayers),
    setting(
      "--max-guests-per-address <n>",
      "new guests' characters from one address in an hour; 100 by default",
      count(1e6),
    ),
    setting("--max-rooms-per-address <n>", "rooms that one address is in; by default half of --max-rooms", count(1e6)),
    setting(
      "--max-seats-per-address <n>",
      "seats that one address holds; by default a quarter of --max-players",
      count(1e6),
    ),
    setting(
      "--max-joins-per-address <n>",
      "attempts to join a minute from one address; by default it follows --max-players",
      count(1e9),
    ),
    setting("--trust-proxy <list>", "addresses or ranges of proxies whose X-Forwarded-For is believed", listOf(String)),
    setting(
      "--overload-seconds <n>",
      "refuse newcomers after dropping ticks this long; 0 for never",
      numberFrom(0, 3600, false),
      DEFAULT_OVERLOAD_SECONDS,
    ),
    setting("--max-npcs <n>", "NPCs in this process", numberFrom(0, 1e9), MAX_NPCS),
    setting("--max-message-rate <n>", "messages a second from one client", count(1e6), DEFAULT_LIMITS.maxMessageRate),
    setting("--max-body-bytes <n>", "size of an HTTP request's body", count(1e9), DEFAULT_LIMITS.maxBodyBytes),
    setting(
      "--max-send-buffer-bytes <n>",
      "data waiting for one client",
      count(1e9),
      DEFAULT_LIMITS.maxSendBufferBytes,
    ),
    setting("--max-view-entities <n>", "entities sent to one client, nearest first", count(16_384), 4096),
  ]) {
    serveCommand.addOption(option);
  }

  program
    .command("init")
    .description("write a game to start from")
    .argument("<folder>")
    .addOption(
      new Option("--template <which>", "the small game, a copy of a shipped one, or a project with a Phaser client")
        .choices(["small", ...shippedGames(), ...PROJECT_TEMPLATES])
        .default("small"),
    )
    .action(async (folder, options) => (await import("./init/command.js")).init(folder, options));

  program
    .command("check")
    .description("list every problem in games, machines, maps and machine tests")
    .argument("<files or folders...>")
    .addOption(moduleFlag)
    .action(async (paths, options) => (await import("./check.js")).check(paths, options));

  program
    .command("test")
    .description("run machine tests, without a server")
    .argument("<files or folders...>", "in a folder, every *.test.yaml")
    .option("--coverage", "list the states and transitions that no case reached")
    .addOption(moduleFlag)
    .action(async (paths, options) => (await import("./test.js")).test(paths, options));

  program
    .command("types")
    .description("write a game's types, for connect<typeof rules>")
    .argument("[folder]", "a game folder", ".")
    .option("--out <file>", "where to write them; by default game.d.ts in that folder")
    .option("--watch", "write them again whenever a file of the game is saved")
    .action(async (folder, options) => (await import("./types/command.js")).types(folder, options));

  program
    .command("explore")
    .description("play a game by itself, to find what breaks it or its explore.yaml")
    .argument("<game>", "a game folder")
    .option("--seconds <n>", "how long to search; 60 by default", numberFrom(0.1, 1e6, false))
    .addOption(
      new Option("--steps <n>", "search for this many ticks instead, with the same result each time")
        .argParser(count(1e12))
        .conflicts("seconds"),
    )
    .option("--seed <n>", "seed of the world and the search", seed, 1)
    .option("--out <folder>", "where to write the recordings", "findings")
    .option("--map <name>", "which map; by default the first")
    .option("--no-bot", "take no moves from the game's bot")
    .option("--threads <n>", "threads that play; by default one for each core", count(1024))
    .option("--memory <MiB>", "the most memory for saved worlds", numberFrom(0, 1e6, false), 256)
    .action(async (folder, options) => (await import("./explore.js")).exploreGame(folder, options));

  program
    .command("diagram")
    .description("print a machine as a Mermaid state diagram")
    .argument("<machine>", "a YAML or JSON file, a module, or module#name")
    .addOption(moduleFlag)
    .action(async (file, options) => (await import("./diagram.js")).diagram(file, options));

  program
    .command("import")
    .description("print a Unity Animator controller as a machine")
    .argument("<controller>", "a .controller or .overrideController file")
    .option("--out <file>", "write it to this file, which must be new")
    .action(async (file, options) => (await import("./import.js")).importFile(file, options));

  program
    .command("replay")
    .description("run a recording again and confirm its hashes")
    .argument("<file>")
    .option("--entity <id>", "print the transitions of this entity: its id, or a player's name")
    .option("--module <path>", "the game's folder, or its one module, if it has code of its own")
    .addOption(
      new Option(
        "--against <game>",
        "play its inputs under this game's rules, and name the first difference",
      ).conflicts(["entity", "serve"]),
    )
    .addOption(new Option("--serve", "open it in the inspector's page, with a timeline").conflicts("entity"))
    .addOption(
      new Option("--port <n>", "port of that page; 0 for any free one")
        .argParser(numberFrom(0, 65535))
        .default(2568)
        .implies({ serve: true }),
    )
    .addOption(new Option("--host <address>", "address to listen on").default("127.0.0.1").implies({ serve: true }))
    .action(async (file, options) => (await import("./replay.js")).replayFile(file, options));

  addCharactersCommands(
    program
      .command("characters")
      .description("list, show, edit, export and delete stored characters")
      .hook("preAction", requirePeers),
  );

  program
    .command("csharp")
    .description("write the wire's classes for Colyseus's C# SDK, as Tickstate.cs")
    .requiredOption("--out <folder>", "where to write it")
    .option("--namespace <name>", "namespace of the classes", "Tickstate")
    .action(async (options) => (await import("./csharp.js")).csharp(options));

  program
    .command("loadtest")
    .description("measure a game, or any Colyseus server, under real clients")
    .argument("[folder]", "a game folder; by default this one if it is a game, or else the arena")
    .option("--npcs <list>", "NPCs in each room; several make a sweep", listOf(npcs))
    .option("--map <name>", "the map on which the bots start; by default the first")
    .option("--clients <n>", "bots in all, shared among the rooms", count(4096), 16)
    .option("--rooms <n>", "rooms", count(1024), 1)
    .option("--seconds <n>", "how long each run is measured", numberFrom(0.5, 3600, false), 10)
    .option("--warmup <seconds>", "how long bots play before that", numberFrom(0, 600, false), 3)
    .option("--seed <n>", "seed of the rooms and the bots", seed, 1)
    .option("--find-max", "search for the most NPCs that hold the tick rate")
    .option(
      "--baseline [list]",
      "also measure a stock Colyseus room, at these or the same NPC counts",
      // Commander gives the flag whatever word follows it, which may be the folder.
      (text) => (/^[\d_,\se]+$/.test(text) && /^\d/.test(text) ? listOf(npcs)(text) : text),
    )
    .option("--url <url>", "use this server; its figures need TICKSTATE_ADMIN_TOKEN")
    .option("--server <entry>", "start this JavaScript or TypeScript file's Colyseus server, in place of a game")
    .option("--room <name>", "the room to join, with --server or --url")
    .option(
      "--bot <module>",
      "what each client does; by default the game's bot.ts or bot.js, or else one that plays any game",
    )
    .option("--json <file>", "write the results as JSON")
    .option("--html <file>", "write a report with charts")
    .option("--budget-p99 <ms>", "fail if the 99th-percentile tick takes longer", amount)
    .option("--budget-bytes <n>", "fail if a client gets more bytes a second", amount)
    .option("--budget-dropped <n>", "fail if more ticks are dropped", amount)
    .hook("preAction", requirePeers)
    .action(async (folder, options) => (await import("./loadtest.js")).loadtest(folder, options));

  return program;
}
