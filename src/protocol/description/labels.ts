/** In a label, such as `{seconds}` or `{turn:name}`. Its groups are the param and the style. */
export const PLACEHOLDER = /\{([^{}:]+)(?::([^{}]*))?\}/g;
/** The name of the label that says why a command is refused. */
export const refusalLabel = (command: string) => `${command}.refused`;
/** The name of the label that stands above a command's form. */
export const promptLabel = (command: string) => `${command}.prompt`;
export const PLACEHOLDER_STYLES = ["name", "clock", "digits"];
