# The Elder's dialogue and quests. A client is sent only the present line and its replies, and can give no other.
id: errands
params: { quest: 1, onQuest: false, kills: 0, goal: "", line: "", says: "", choices: { list: text } }
sync: { goal: owner, says: owner, choices: owner }
triggers:
  - { answer: { reply: "" } }
  - { slain: { kind: "" } }
  - { touch: { other: 0 } }
  - { touchEnd: { other: 0 } }

enter:
  - &showGoal
    set:
      goal: >-
        not onQuest ? 'Walk up to the Elder in Emberwick'
        : kills < quests[quest].count ? quests[quest].task + ': ' + kills + ' of ' + quests[quest].count
        : 'Done! Go back to the Elder'
transitions:
  - { on: slain, when: "onQuest and slain.kind == quests[quest].prey", do: [{ set: { kills: kills + 1 } }, *showGoal] }

states:
  silent:
    transitions:
      - on: touch
        when: touch.other.kind == 'elder'
        to: talking
        do: [{ set: { line: "not onQuest ? 'hello' : kills < quests[quest].count ? 'waiting' : 'done'" } }]
  talking:
    enter:
      - set:
          says: "line == 'offer' ? quests[quest].story : lines[line].says"
          choices: filter(replies, r => replies[r].answers == line)
      - *showGoal
    transitions:
      - { to: silent, on: touchEnd }
      - on: answer
        when: has(choices, answer.reply)
        to: hearing
        do: [{ set: { line: "replies[answer.reply].next" } }]
  # Two lines do something as they are reached.
  hearing:
    instant: true
    transitions:
      - { to: talking, when: line == 'agreed', do: [{ set: { onQuest: true, kills: 0 } }] }
      - to: talking
        when: line == 'paid'
        do:
          - set:
              gold: gold + quests[quest].gold
              xp: xp + quests[quest].xp
              onQuest: false
              quest: min(quest + 1, size(quests)) # the last can be done again
      - { to: talking }
