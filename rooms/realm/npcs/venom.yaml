# What toads, wraiths and the lich spit. It is slow enough to dodge.
id: venom
params: { damage: 0 }
triggers: [{ touch: { other: 0 } }, hitWall]
states:
  flying:
    transitions:
      - { on: touch, do: [{ hurt: { to: touch.other, damage: damage, effect: poison } }, despawn] }
      - { on: hitWall, do: [despawn] }
      - { after: 1.6s, do: [despawn] }
