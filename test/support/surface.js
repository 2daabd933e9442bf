import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Metadata } from "@colyseus/schema";
import ts from "typescript";
import { joinRoom, listening, run, start, TOKEN } from "./processes.js";

/** Everything that a program can be written against in the built package at `root`, one line for each. */
export async function surfaceOf(root) {
  const { exports, bin } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const modules = Object.entries(exports).filter(([, target]) => target.types);
  const lines = [...Object.keys(exports).map((path) => `path ${path}`), ...declarations(root, modules)];
  for (const [path, target] of modules) {
    const module = await import(pathToFileURL(join(root, target.default)));
    for (const [name, value] of Object.entries(module)) lines.push(`value ${path} ${name}`, ...wireFields(name, value));
  }
  const cli = join(root, bin.tickstate);
  return [...new Set([...lines, ...(await flags(cli)), ...(await served(cli))])].sort();
}

/** Each exported name, with the members and parameters that can be reached from it through the package's own types. */
function declarations(root, modules) {
  const files = modules.map(([, target]) => join(root, target.types));
  const program = ts.createProgram(files, { module: ts.ModuleKind.NodeNext, skipLibCheck: true, strict: true });
  const checker = program.getTypeChecker();
  const isOurs = ({ declarations: [first] = [] }) =>
    first?.getSourceFile().fileName.startsWith(join(root, "dist")) &&
    !(ts.getCombinedModifierFlags(first) & ts.ModifierFlags.Private);
  const lines = [];
  const visit = (label, nullable, depth) => {
    lines.push(label);
    if (depth === 0) return;
    const type = checker.getNonNullableType(nullable);
    if (checker.isArrayType(type)) return visit(label, checker.getTypeArguments(type)[0], depth);
    for (const member of type.getProperties().filter(isOurs)) {
      visit(`${label}.${member.name}`, checker.getTypeOfSymbol(member), depth - 1);
    }
    for (const signature of [...type.getCallSignatures(), ...type.getConstructSignatures()]) {
      signature.parameters.forEach((one, i) => visit(`${label}(${i})`, checker.getTypeOfSymbol(one), depth - 1));
    }
  };
  modules.forEach(([path], index) => {
    for (const alias of checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(files[index])))) {
      const symbol = checker.getAliasedSymbol(alias);
      const label = `type ${path} ${alias.name}`;
      if (symbol.flags & ts.SymbolFlags.Type) visit(label, checker.getDeclaredTypeOfSymbol(symbol), 3);
      if (symbol.flags & ts.SymbolFlags.Value) visit(label, checker.getTypeOfSymbol(symbol), 1);
    }
  });
  return lines;
}

/** Generated decoders know a field by its index and type. */
function wireFields(name, value) {
  const metadata = value[Symbol.metadata];
  if (!metadata) return [];
  const typeName = (_key, type) => (typeof type === "function" ? type.name : type);
  return Object.entries(Metadata.getFields(value)).map(
    ([field, type]) => `wire ${name} ${metadata[field]} ${field} ${JSON.stringify(type, typeName)}`,
  );
}

async function flags(cli) {
  const help = async (...args) => (await run(process.execPath, [cli, ...args, "--help"])).stdout;
  const commands = (await help()).match(/(?<=^ {2})(?!help)[a-z]+/gm);
  const texts = await Promise.all(commands.map((command) => help(command)));
  return commands.flatMap((command, index) => {
    const names = texts[index].match(/(?<=^ {2})--[\w-]+|TICKSTATE_\w+/gm) ?? [];
    return [`command ${command}`, ...names.map((name) => `flag ${command} ${name}`)];
  });
}

/** The routes, metrics, requests and messages of a running server. */
async function served(cli) {
  const { url, metrics } = await listening(start(process.execPath, [cli, "serve", "--port=0"]));
  const call = (method, path) => fetch(url + path, { method, headers: { Authorization: `Bearer ${TOKEN}` } });
  const lines = [];
  for (const route of ["GET /", "HEAD /", "GET /healthz", "GET /games", "GET /metrics", "POST /stats"]) {
    const { status, headers } = await call(...route.split(" "));
    lines.push(`route ${route} ${status} ${headers.get("content-type").split(";")[0]}`);
  }
  lines.push(...(await metrics()).match(/(?<=^# TYPE ).*/gm).map((metric) => `metric ${metric}`));
  lines.push(...fields("stats", await (await call("POST", "/stats")).json()));

  const room = await joinRoom(url);
  const inspection = new Promise((resolve) => {
    room.onMessage("inspection", (json) => JSON.parse(json).transitions.length > 0 && resolve(JSON.parse(json)));
  });
  lines.push(...fields("game", JSON.parse(await room.request("game"))));
  for (const request of [
    ...["open", "pause", "step", "resume", "close"].map((op) => ({ op })),
    { op: "select", entity: "guard-0" },
    { op: "tune", kind: "guard", name: "sight", value: 1 },
    { op: "spawn", kind: "guard", count: 1 },
    { op: "set", entity: "guard-0", param: "hp", value: 0 },
  ]) {
    lines.push(...fields(`admin ${request.op}`, JSON.parse(await room.request("admin", { ...request, token: TOKEN }))));
  }
  return [...lines, ...fields("inspection", await inspection)];
}

/** The path and type of each value in some JSON, apart from those that a game names. */
function fields(label, value) {
  if (Array.isArray(value)) return value.flatMap((item) => fields(`${label}[]`, item));
  const isLeaf =
    typeof value !== "object" || value === null || /\.(definition|keys|poses|children|phaseMs)(\[\])?$/.test(label);
  if (isLeaf) return [`json ${label} ${typeof value}`];
  return [`json ${label} object`, ...Object.entries(value).flatMap(([key, inner]) => fields(`${label}.${key}`, inner))];
}
