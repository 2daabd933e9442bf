import { spawn } from "node:child_process";
import { randomInt, randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import type { Stats } from "../src/server/internal.js";
import { Child, remoteServer } from "./processes.js";

const CLI = new URL("../src/cli/main.js", import.meta.url);
const LOOPBACK = "127.0.0.1";

export interface Member {
  child: Child;
  port: number;
}

/** Processes that keep their rooms on a Redis of their own, behind one address, as behind a load balancer. */
export class Cluster {
  readonly members = new Set<Member>();
  private readonly token = randomUUID();

  private constructor(
    readonly redis: string,
    private readonly flags: string[],
    private readonly onLog: (line: string) => void,
  ) {}

  static async start(flags: string[], onLog: (line: string) => void): Promise<Cluster> {
    return new Cluster(await startRedis(), flags, onLog);
  }

  /** Resolves to the address for clients. */
  async balance(): Promise<string> {
    const balancer = createServer((client) => {
      const member = this.anyMember();
      if (!member) return client.destroy();
      const server = connect(member.port, LOOPBACK);
      client.on("error", () => server.destroy()).pipe(server);
      server.on("error", () => client.destroy()).pipe(client);
    });
    await once(balancer.listen(0, LOOPBACK), "listening");
    return `http://${LOOPBACK}:${(balancer.address() as AddressInfo).port}`;
  }

  anyMember(): Member | undefined {
    return [...this.members][randomInt(Math.max(1, this.members.size))];
  }

  async add(): Promise<void> {
    const port = await freePort();
    const own = [`--port=${port}`, `--public-address=${LOOPBACK}:${port}`];
    const shared = [`--redis=${this.redis}`, `--state=${this.redis}`, ...this.flags];
    const child = new Child(CLI, ["serve", ...own, ...shared], { TICKSTATE_ADMIN_TOKEN: this.token });
    child.onLog(this.onLog);
    await child.ask<{ port: number }>("port");
    this.members.add({ child, port });
  }

  remove(member: Member, signal: NodeJS.Signals): Promise<void> {
    this.members.delete(member);
    return member.child.stop(signal);
  }

  /** Of each process. */
  stats(): Promise<Stats[]> {
    const servers = Array.from(this.members, ({ port }) => remoteServer(`http://${LOOPBACK}:${port}`, this.token));
    return Promise.all(servers.map(async (server) => (await server.stats())!));
  }

  /** In all processes. */
  async countRooms(): Promise<number> {
    return (await this.stats()).reduce((sum, { rooms }) => sum + rooms, 0);
  }
}

/** Resolves to its URL. It ends with this process. */
export async function startRedis(): Promise<string> {
  const port = await freePort();
  const redis = spawn("redis-server", ["--port", `${port}`, "--bind", LOOPBACK, "--save", "", "--dir", tmpdir()]);
  process.on("exit", () => redis.kill("SIGKILL"));
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
  await new Promise((resolve, reject) => {
    redis.on("error", (error) => reject(new Error(`This needs redis-server on the PATH: ${error.message}`)));
    redis.on("exit", () => reject(new Error("redis-server ended as it started.")));
    redis.stdout.on("data", (text: Buffer) => text.includes("Ready to accept") && resolve(undefined));
  });
  return `redis://${LOOPBACK}:${port}`;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
