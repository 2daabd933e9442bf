import { type ChildProcess, fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { on, once } from "node:events";
import { createInterface } from "node:readline";
import type { Stats } from "../src/server/internal.js";

/** A child process that answers messages. It exits when its parent does, even if the parent is killed. */
export class Child {
  private readonly process: ChildProcess;
  private readonly exit: Promise<unknown>;
  /** The end of what it has written to standard error. */
  errors = "";

  constructor(script: URL | string, args: string[] = [], env: Record<string, string> = {}) {
    // A server of our own must not join the user's cluster or record into their folder.
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("TICKSTATE_"));
    this.process = fork(script, args, {
      // It keeps rooms only if it is given --state, which comes before this variable.
      env: { ...Object.fromEntries(inherited), TICKSTATE_NO_STATE: "1", ...env },
      execArgv: ["--expose-gc"],
      stdio: ["ignore", "ignore", "pipe", "ipc"],
    });
    this.process.stderr!.on("data", (text) => (this.errors = (this.errors + text).slice(-8000)));
    this.exit = once(this.process, "close");
  }

  /** Sends `message`, if any, and waits for one back that has `key`. Libraries such as @pm2/io send their own. */
  async ask<Reply>(key: keyof Reply & string, message?: object): Promise<Reply> {
    const died = this.exit.then(() => ({ failure: this.errors.trim() || "A process of the load test ended early." }));
    const answered = (async () => {
      for await (const [reply] of on(this.process, "message"))
        if (reply.failure || reply[key] !== undefined) return reply;
    })();
    if (message) this.process.send(message, () => {});
    const reply = await Promise.race([answered, died]);
    if (reply.failure) throw new Error(reply.failure);
    return reply;
  }

  /** Calls the listener with each line of standard error. */
  onLog(listener: (line: string) => void): void {
    createInterface({ input: this.process.stderr! }).on("line", listener);
  }

  async stop(signal: NodeJS.Signals = "SIGKILL"): Promise<void> {
    this.process.kill(signal);
    await this.exit;
  }
}

export interface Target {
  url: string;
  /** Undefined without the admin token, or if the server has no such route. */
  stats(collect?: boolean): Promise<Stats | undefined>;
  /** The last error in its log, if that can be read. */
  lastError?(): string | undefined;
  stop(): Promise<void>;
}

export async function startServer(
  script: URL | string,
  args: string[],
  env: Record<string, string> = {},
): Promise<Target> {
  const token = randomUUID();
  const child = new Child(script, args, { ...env, TICKSTATE_ADMIN_TOKEN: token });
  const { port } = await child.ask<{ port: number }>("port");
  const lastError = () => JSON.parse(child.errors.match(/^\{"level":"error".*\}$/gm)?.at(-1) ?? "{}").msg;
  return { ...remoteServer(`http://127.0.0.1:${port}`, token), lastError, stop: () => child.stop() };
}

/** Any Colyseus server, from the module that starts it. */
export async function startOwnServer(entry: string): Promise<Target> {
  const child = new Child(new URL("./own-server.js", import.meta.url), [entry], {
    TICKSTATE_ADMIN_TOKEN: randomUUID(),
  });
  const { port } = await child.ask<{ port: number }>("port").catch(async (error) => {
    await child.stop();
    throw error;
  });
  return {
    url: `http://127.0.0.1:${port}`,
    stats: async (collect = false) => (await child.ask<{ stats: Stats }>("stats", { collect })).stats,
    stop: () => child.stop(),
  };
}

export function remoteServer(url: string, token: string | undefined): Target {
  return {
    url,
    async stats(collect) {
      if (!token) return undefined;
      const address = `${url.replace(/^ws/, "http").replace(/\/$/, "")}/stats${collect ? "?collect" : ""}`;
      const request = {
        method: "POST",
        headers: { Authorization: `Bearer ${encodeURI(token)}`, Connection: "close" },
        signal: AbortSignal.timeout(60_000),
      };
      const response = await fetch(address, request).catch((error: Error) => {
        throw new Error(`Cannot reach ${url}: ${((error.cause ?? error) as Error).message}`);
      });
      if (response.status === 404) return undefined;
      if (!response.ok) throw new Error(`${url} answered ${response.status} to /stats. Check TICKSTATE_ADMIN_TOKEN.`);
      return (await response.json()) as Stats;
    },
    stop: async () => {},
  };
}
