import type { RequestListener } from "node:http";
import { extname } from "node:path";
import type { Readable } from "node:stream";
import sirv from "sirv";

const CONTENT_TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
};
const HEADERS = {
  "Content-Security-Policy": "default-src 'self'; connect-src *; img-src 'self' data:; frame-ancestors 'none'",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-cache",
};

/** Answers with the folder's files and passes the rest on. */
export function withPage(next: RequestListener, folder: string): RequestListener {
  const serve = sirv(folder, {
    // Looks at the disk for each request, so that an upgrade of the package cannot leave stale lengths.
    dev: true,
    setHeaders(response, path) {
      for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
      const type = CONTENT_TYPES[extname(path) || ".html"];
      if (type) response.setHeader("Content-Type", type);
    },
  });
  return (request, response) => {
    if (request.method !== "GET" && request.method !== "HEAD") return next(request, response);
    // sirv throws on a range that ends before it starts, and the page needs no ranges.
    delete request.headers.range;
    // sirv neither handles a failed read nor closes the file when the client goes away.
    response.once("pipe", (file: Readable) => {
      file.on("error", () => response.destroy());
      request.once("close", () => file.destroy());
    });
    serve(request, response, () => next(request, response));
  };
}
