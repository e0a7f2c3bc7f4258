// Plays the scripted games on standard input, and prints each with its steps' states and logs.
'use strict';
const { readFileSync } = require('node:fs');
const { ScriptedBattle } = require('./scripted');

for (const script of JSON.parse(readFileSync(0, 'utf8'))) {
  const game = new ScriptedBattle(script.teams, script.steps[0].dice);
  const steps = [];
  for (const step of script.steps) {
    const legal = game.legal();
    // After a difference a choice may be illegal here. The earlier steps show that difference.
    if (step.choices.some((choice, seat) => choice && !legal[seat].includes(choice))) break;
    game.step(step.choices, step.dice);
    steps.push({ ...step, state: game.state(), log: game.drainLog() });
  }
  console.log(JSON.stringify({ ...script, steps }));
}
