#!/usr/bin/env node
import { runCommand } from "./program.js";

const args = process.argv.slice(2);
const isServer = args[0] === "serve";

process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A server's games matter more than what it prints.
  if (isServer) return;
  // A reader that stops early, such as `head`, is no error.
  if (error.code === "EPIPE") process.exit();
  console.error(`error: Cannot write the output: ${error.message}`);
  process.exit(1);
});

process.exitCode = await runCommand(args);

// A user's module may have left a timer or a connection open, so exit once the output is written.
// If the write fails, the listener above exits instead.
if (!isServer) process.stdout.write("", (error) => error ?? process.exit());
else if (process.exitCode !== 0) process.exit();
