/* The HTTP statuses that are also the codes of refusals. */

export const FORBIDDEN = 403;
export const TOO_MANY_REQUESTS = 429;
/** The cause may soon pass, as with a full server. */
export const UNAVAILABLE = 503;
