import { InvalidArgumentError, Option } from "commander";

export function numberFrom(min: number, max: number, whole = true) {
  return (text: string): number => {
    const value = /^\s*-?[\d_]*\.?\d+(e\d+)?\s*$/.test(text) ? Number(text.replaceAll("_", "")) : NaN;
    if (value >= min && value <= max && (!whole || Number.isInteger(value))) return value;
    throw new InvalidArgumentError(`Give a ${whole ? "whole " : ""}number from ${min} to ${max}.`);
  };
}

export function listOf<T>(parse: (text: string) => T) {
  return (text: string) => {
    if (/\d,0\d\d(,|$)/.test(text)) {
      throw new InvalidArgumentError("A comma separates the items of a list. Write a thousand as 1000 or 1_000.");
    }
    return text.split(",").map((item) => parse(item.trim()));
  };
}

/** A flag that can also come from the environment: `--max-rooms` is `TICKSTATE_MAX_ROOMS`. */
export function setting(
  flags: string,
  description: string,
  parse?: (text: string) => unknown,
  initial?: unknown,
): Option {
  const option = new Option(flags, description);
  option.env(`TICKSTATE_${option.name().replaceAll("-", "_").toUpperCase()}`);
  if (parse) option.argParser(parse);
  return initial === undefined ? option : option.default(initial);
}
