/** Put before a seat's first reconnection token, this takes the seat from whichever client has it. */
export const RESUME_PREFIX = "resume.";
