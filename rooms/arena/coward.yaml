# yaml-language-server: $schema=../../dist/schemas/machine.json
# A guard until it is hurt or a player comes close: then it runs, and calls the guards nearby.
extends: ./guard.yaml
id: coward
params: { hp: 60 }
triggers: [hit]
tuning: { nerve: 120, fleeSpeed: 180, fleeTime: 2s, earshot: 400 }

any:
  - inherited
  - { to: flee, on: hit }
  - { to: flee, when: distance < nerve }
states:
  flee:
    enter: [{ alert: { trigger: alarm, radius: earshot } }]
    update: [{ flee: fleeSpeed }]
    transitions: [{ to: return, after: fleeTime, when: distance > sight }]
