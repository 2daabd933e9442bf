// `npm test` loads this. Its child processes end before V8's optimizing compiler has paid for itself, so they go without.
// Those of the slow tests run as they do for users.
process.env.BRIEF_CHILDREN = "1";
