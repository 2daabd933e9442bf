import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { importController } from "../../dist/src/content/internal.js";
import { write } from "../support/files.js";
import { clipFiles, clipText, HEADER, metaOf, motionOf, unityProject } from "../support/editors/unity.js";
import { CONTROLLER, imported, oneLayer, ends } from "./imported.js";

describe("An imported exit time", () => {
  it("is a share of the clip's length, at the state's speed", () => {
    const stay = (state, exit) => imported(ends({ go: [{ to: "Done", exit }], ...state })).stay();
    assert.equal(stay({ clip: 2 }, 0.75), 15);
    assert.equal(stay({ clip: 0.7 }, 1), 7);
    assert.equal(stay({ clip: 2, speed: -4, loops: true }, 3), 15);
    assert.equal(stay({}, 0.5), 5);
    assert.equal(stay({ clip: 2 }, 0.001), 1);
    assert.equal(stay({ clip: 2, speed: Infinity }, 1), 1);
    assert.equal(stay({ clip: 2, speed: 0 }, 1), Infinity);
  });

  it("is noted if it may share a tick with a later one that is listed above it", () => {
    const notes = (...exits) => {
      const go = exits.map((exit, index) => ({ to: ["A", "B"][index], exit }));
      return imported(oneLayer({}, { states: { Act: { clip: 1, go }, A: {}, B: {} } })).warnings.join();
    };
    assert.match(notes(0.3, 0.291), /one tick may pass both.*"Act"/);
    assert.deepEqual([notes(0.291, 0.3), notes(0.6, 0.3), notes(0.3, 0.3)], ["", "", ""]);
  });

  it("of 0 comes at the end of the clip", () => {
    assert.equal(imported(ends({ clip: 2, go: [{ to: "Done", exit: 0 }] })).stay(), 20);
  });

  it("with conditions comes round with each loop, and stays open in a clip that does not loop", () => {
    const lateBy = (state) => {
      const states = { Act: { clip: 1, go: [{ to: "Done", exit: 0.5, if: ["Go"] }], ...state }, Done: {} };
      const hero = imported(oneLayer({ Go: false }, { states }));
      hero.step({}, 17);
      return hero.stay({ Go: true });
    };
    assert.deepEqual([lateBy({ loops: true }), lateBy({})], [8, 1]);
  });

  it("follows a speed multiplier as it is on entry", () => {
    const more = "\n  m_SpeedParameterActive: 1\n  m_SpeedParameter: Haste";
    const hero = imported({ ...ends({ clip: 2, more }), params: { Haste: 4 } });
    assert.deepEqual([hero.stay(), hero.machine.definition.sync], [5, { Haste: "view" }]);
    assert.match(hero.warnings[1], /set their exit times in enter: "Act"/);
  });

  it("of a missing clip has a warning, and a time to fill in", () => {
    const states = {
      Idle: { motion: motionOf("unneeded"), go: [{ to: "Big Swing", if: ["Go"] }] },
      "Big Swing": { motion: motionOf("lost"), speed: 2, go: [{ to: "Idle", exit: 0.5 }] },
    };
    const hero = imported(oneLayer({ Go: "trigger" }, { states }));
    assert.deepEqual(hero.warnings, [`No length was found for these states' clips: "Big Swing" (BigSwingExit).`]);
    assert.match(hero.yaml, /BigSwingExit: 0.25s # 0.25 \* the clip's length/);
    assert.doesNotMatch(hero.yaml, /enter:/, "A variant's own list would replace it.");
    hero.heroes.tune("BigSwingExit", 2);
    assert.deepEqual([hero.step({ Go: true }), hero.stay()], ["Big Swing", 20]);
  });

  it("with conditions comes round with a loop whose length is a guess", () => {
    const clip = "    - name: Act\n      firstFrame: 0\n      lastFrame: 60\n      loopTime: 1\n";
    const files = metaOf("Assets/Hero.fbx", `ModelImporter:\n  animations:\n    clipAnimations:\n${clip}`);
    const Act = { motion: motionOf("Assets/Hero.fbx"), speed: 2, go: [{ to: "Done", exit: 0.5, if: ["Go"] }] };
    const hero = imported({ ...ends(Act), params: { Go: false } }, files);
    hero.step({}, 17);
    assert.deepEqual(
      [hero.stay({ Go: true }), hero.machine.definition.tuning],
      [8, { ActExit: "0.5s", ActLength: "1s" }],
    );
  });

  it("of a clip that is one pose counts it as a second", () => {
    const hero = imported(ends({ motion: motionOf("Assets/Pose.anim") }), clipFiles("Assets/Pose.anim", 0));
    assert.equal(hero.stay(), 10);
    assert.match(hero.warnings[0], /length of 0.*ActLength/);
  });

  it("finds its clip in a package, beside a controller with no project, and inside the controller", () => {
    const motion = motionOf("Packages/kit/Act.anim");
    assert.equal(imported(ends({ motion }), clipFiles("Packages/kit/Act.anim", 0.3)).stay(), 3);
    const controller = ends({ motion: motionOf("loose/clips/Act.anim") });
    const loose = {
      "loose/Hero.controller": unityProject(controller)[CONTROLLER],
      ...clipFiles("loose/clips/Act.anim", 0.4),
    };
    assert.equal(imported(controller, loose, "loose/Hero.controller").stay(), 4);
    assert.equal(imported({ ...ends({ motion: "{fileID: 74}" }), extra: clipText(0.6, false, 74) }).stay(), 6);
  });

  it("finds its clip in a package that lies in no project, and through a link", () => {
    const controller = ends({ motion: motionOf("kit/Clips/Act.anim") });
    const kit = {
      "kit/Hero/Logic/Hero.controller": unityProject(controller)[CONTROLLER],
      ...metaOf("kit/Hero"),
      ...metaOf("kit/Hero/Logic"),
      ...clipFiles("kit/Clips/Act.anim", 0.4),
    };
    assert.equal(imported(controller, kit, "kit/Hero/Logic/Hero.controller").stay(), 4);

    const folder = write({ ...unityProject(controller), ...kit });
    symlinkSync(join(folder, "kit"), join(folder, "Assets/Kit"));
    symlinkSync(join(folder, "Assets"), join(folder, "Assets/Hero/Loop"));
    assert.match(importController(join(folder, CONTROLLER)).yaml, /after: 0.4s/);
  });

  it("of a model's clip is guessed from its frames", () => {
    const cut = (name, id, last) =>
      `    - serializedVersion: 16\n      name: ${name}\n      internalID: ${id}\n      firstFrame: 6\n      lastFrame: ${last}\n`;
    const row = (name) => `  - first:\n      74: 55\n    second: ${name}\n`;
    const table = `  fileIDToRecycleName:\n    7400002: Run\n  internalIDToNameTable:\n${row("Walk")}${row("Run")}`;
    const clips = `  animations:\n    clipAnimations:\n${cut("Walk", -77, 21)}${cut("Run", 0, 66)}    isReadable: 1\n`;
    const files = metaOf("Assets/Hero.fbx", `ModelImporter:\n${table}${clips}`);
    const heroes = [-77, 7400002, 55].map((id) => imported(ends({ motion: motionOf("Assets/Hero.fbx", id) }), files));
    assert.deepEqual(
      heroes.map((hero) => hero.stay()),
      [5, 20, 20],
    );
    assert.match(heroes[0].warnings[0], /frame rate is taken to be 30: "Act" \(ActLength\)/);
  });

  it("of a model that was not cut into clips has a warning that says so", () => {
    const files = metaOf("Assets/Hero.fbx", "ModelImporter:\n  animations:\n    clipAnimations: []\n");
    const hero = imported(ends({ motion: motionOf("Assets/Hero.fbx") }), files);
    assert.match(hero.warnings[0], /whose .meta files give no length: "Act" \(ActLength\)/);
  });

  it("of a blend tree is that of its clips, and its parameter is synced", () => {
    const blended = (second) => {
      const children = ["Assets/A.anim", "Assets/B.anim"].map(
        (path) => `  - m_Motion: ${motionOf(path)}\n    m_TimeScale: 2\n`,
      );
      const extra = `--- !u!206 &206\nBlendTree:\n  m_Childs:\n${children.join("")}  m_BlendParameter: X\n  m_BlendParameterY: Y\n`;
      const files = { ...clipFiles("Assets/A.anim", 1), ...clipFiles("Assets/B.anim", second) };
      return imported({ ...ends({ motion: "{fileID: 206}" }), params: { X: 0, Y: 0 }, extra }, files);
    };
    const [even, uneven] = [blended(1), blended(3)];
    assert.deepEqual([even.stay(), even.warnings, even.machine.definition.sync], [5, [], { X: "view" }]);
    assert.deepEqual([uneven.stay(), uneven.warnings.length], [10, 1]);
  });

  it("takes the clips of an override controller, also for those inside the controller", () => {
    const other = "Assets/Slow.anim";
    const override = `${HEADER}--- !u!221 &22100000
AnimatorOverrideController:
  m_Name: Ogre
  m_Controller: ${motionOf(CONTROLLER, 9100000)}
  m_Clips:
  - m_OriginalClip: ${motionOf("Assets/Clips/Base Layer-Act.anim")}
    m_OverrideClip: ${motionOf(other)}
  - m_OriginalClip: ${motionOf(CONTROLLER, 74)}
    m_OverrideClip: ${motionOf(other)}
`;
    const files = { "Assets/Ogre.overrideController": override, ...clipFiles(other, 3) };
    for (const state of [{ clip: 1 }, { motion: "{fileID: 74}" }]) {
      const ogre = imported({ ...ends(state), extra: clipText(1, false, 74) }, files, "Assets/Ogre.overrideController");
      assert.deepEqual([ogre.machine.id, ogre.stay()], ["Ogre", 30]);
    }
  });
});
