/** In a label, such as `{seconds}` or `{turn:name}`. Its groups are the param and the style. */
export const PLACEHOLDER = /\{([^{}:]+)(?::([^{}]*))?\}/g;
export const PLACEHOLDER_STYLES = ["name", "clock", "digits"];
