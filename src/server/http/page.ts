import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { extname } from "node:path";
import type { Readable } from "node:stream";
import sirv, { type RequestHandler } from "sirv";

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
/** A name that starts with a dot, however it is encoded. sirv serves those when it looks at the disk for each request. */
const HIDDEN = /(^|[/\\]|%2f|%5c)(\.|%2e)(?!well-known\/)/i;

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
  return withFiles(next, serve);
}

/** The same for a user's files, which get no content security policy. Hidden files are left out. */
export function withStaticFiles(next: RequestListener, folder: string): RequestListener {
  const setHeaders = (response: ServerResponse) => response.setHeader("X-Content-Type-Options", "nosniff");
  const files = withFiles(next, sirv(folder, { dev: true, etag: true, setHeaders }));
  return (request, response) => (HIDDEN.test(request.url!.split("?")[0]) ? next : files)(request, response);
}

/** sirv throws on a range that ends before it starts, and misreads any but `start-end` and `start-`. */
function hasPlainRange({ headers }: IncomingMessage): boolean {
  const [, start, end] = /^bytes=(\d{1,15})-(\d{0,15})$/.exec(headers.range ?? "") ?? [];
  return start !== undefined && (end === "" || Number(start) <= Number(end));
}

function withFiles(next: RequestListener, serve: RequestHandler): RequestListener {
  return (request, response) => {
    if (request.method !== "GET" && request.method !== "HEAD") return next(request, response);
    // Safari plays sound and video only from a server that gives ranges.
    if (!hasPlainRange(request)) delete request.headers.range;
    // sirv neither handles a failed read nor closes the file when the client goes away.
    response.once("pipe", (file: Readable) => {
      file.on("error", () => response.destroy());
      request.once("close", () => file.destroy());
    });
    serve(request, response, () => next(request, response));
  };
}
