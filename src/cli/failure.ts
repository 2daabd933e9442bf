/** Thrown by a command that has already printed why it failed. It only sets the exit code. */
export class ReportedFailure extends Error {}
