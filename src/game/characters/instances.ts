import { decodeLines, encodeLine, type Records } from "../../server/internal.js";
import type { Holders } from "./recall.js";

/** Instances share 4,096 records, so the store does not grow with each one that there has ever been. */
const PREFIX_LENGTH = 3;

/** By the key of a site, its room. Some of those may have ended. */
type Claims = Record<string, string>;

/** Which room each instance has. The list of rooms cannot say, since a room that is between processes is not in it. */
export class Instances {
  constructor(
    private readonly records: Records,
    private readonly game: string,
    private readonly holders: Pick<Holders, "stateOf">,
  ) {}

  async roomOf(site: string): Promise<string | undefined> {
    const room = (await this.read(site)).claims[site];
    return room !== undefined && (await this.isKept(room)) ? room : undefined;
  }

  /** Gives an instance to `room`, which must be in the store already. False if another room has it. */
  async claim(site: string, room: string): Promise<boolean> {
    for (;;) {
      const { version, claims } = await this.read(site);
      if (claims[site] === room) return true;
      for (const [other, holder] of Object.entries(claims)) if (!(await this.isKept(holder))) delete claims[other];
      if (claims[site] !== undefined) return false;
      if (await this.records.write(this.keyOf(site), version, encodeLine({ ...claims, [site]: room }))) return true;
    }
  }

  private async isKept(room: string): Promise<boolean> {
    return (await this.holders.stateOf(room)) === "kept";
  }

  /** A damaged record counts as empty. */
  private async read(site: string): Promise<{ version: number; claims: Claims }> {
    const { version, bytes } = await this.records.read(this.keyOf(site));
    return { version, claims: decodeLines<Claims>(bytes).lines[0] ?? {} };
  }

  private keyOf(site: string): string {
    return `${this.game}.instances/${site.slice(0, PREFIX_LENGTH)}`;
  }
}
