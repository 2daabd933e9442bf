const { Spec } = process.getBuiltinModule("module").createRequire(__filename)("mocha").reporters;

/** The spec reporter, and a last line that other programs can read. */
module.exports = class extends Spec {
  epilogue() {
    super.epilogue();
    console.log(`${this.stats.passes} passed, ${this.stats.failures} failed`);
  }
};
