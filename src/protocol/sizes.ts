/** The largest message that a Tickstate server takes from a client. The longest text, of any characters, fits. */
export const MAX_MESSAGE_BYTES = 32 * 1024;
