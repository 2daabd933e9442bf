import { randomUUID } from "node:crypto";
import {
  accessSync,
  chmodSync,
  constants,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { type SourceLocation, Sources } from "../source/sources.js";

/** Changes to text files, which can be read as if they were made, and are then written together. */
export class Drafts {
  /** Keyed by real path, so that a symbolic link is not replaced, and two names of a file share a draft. */
  private readonly drafts = new Map<string, { file: string; old: string; text: string }>();

  edit(file: string, change: (text: string) => string): void {
    const path = realpathSync(file);
    const old = this.drafts.get(path)?.old ?? readFileSync(path, "utf8");
    this.drafts.set(path, { file, old, text: change(this.drafts.get(path)?.text ?? old) });
  }

  /** For one load that sees the drafts in place of their files. */
  sources(): Sources {
    const { drafts } = this;
    return new (class extends Sources {
      override readText(file: string, maxBytes: number, namedAt?: SourceLocation): string | undefined {
        const saved = super.readText(file, maxBytes, namedAt);
        const draft = saved === undefined ? undefined : drafts.get(realpathSync(file));
        return draft?.text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n") ?? saved;
      }
    })();
  }

  /** Writes every draft to a temporary file, and only then renames them over the files, in reverse order of editing. */
  write(): void {
    const suffix = `.${randomUUID()}.tmp`;
    const begun: string[] = [];
    try {
      for (const [path, { file, old, text }] of this.drafts) {
        if (readFileSync(path, "utf8") !== old) throw new Error(`${file} has just been edited. Try again.`);
        const { mode } = statSync(path);
        if (!(mode & 0o222)) throw new Error(`${file} is read-only.`);
        accessSync(path, constants.W_OK);
        begun.unshift(path);
        writeFileSync(path + suffix, text, { flush: true });
        chmodSync(path + suffix, mode);
      }
      for (const path of begun) renameSync(path + suffix, path);
    } finally {
      for (const path of begun) rmSync(path + suffix, { force: true });
    }
  }
}
