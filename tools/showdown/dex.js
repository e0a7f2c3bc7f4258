// Writes the engine's data file from Showdown's data: numbers and names only, no descriptions or code.
'use strict';
const { createHash } = require('node:crypto');
const { writeFileSync } = require('node:fs');
const path = require('node:path');
const { toID } = require('@pkmn/sim');
const { dependencies } = require('./package.json');
const { dex, buildPool } = require('./pool');

const TARGET = path.join(__dirname, '../../engine/pokelog_engine/data/dex.json');
const TARGETS = {
  self: 'self', allies: 'self', allyTeam: 'own_side', allySide: 'own_side', foeSide: 'foe_side', all: 'field',
};
// The flags that some rule of the pool reads.
const FLAGS = `bypasssub charge contact defrost failencore futuremove gravity heal mustpressure nosleeptalk powder
  protect punch recharge sound`.split(/\s+/);

const table = (ids, entry) => Object.fromEntries(ids.map((id) => [id, entry(id)]));

function speciesEntry(species, { abilities, moves }) {
  return {
    name: species.name,
    number: species.num,
    types: species.types.map(toID),
    base_stats: species.baseStats,
    hectograms: species.weighthg,
    gender: species.gender,
    can_evolve: species.nfe,
    abilities,
    moves,
  };
}

function moveEntry(move) {
  return {
    name: move.name,
    type: toID(move.type),
    category: toID(move.category),
    power: move.basePower,
    accuracy: move.accuracy === true ? null : move.accuracy,
    pp: move.pp,
    priority: move.priority,
    target: TARGETS[move.target] ?? 'foe',
    flags: FLAGS.filter((flag) => move.flags[flag]),
    crit_stage: move.willCrit ? 3 : move.critRatio - 1 || undefined,
    hits: typeof move.multihit === 'number' ? [move.multihit, move.multihit] : move.multihit,
    drain: move.drain,
    recoil: move.recoil,
    heal: move.heal,
    status: move.status,
    volatile: move.volatileStatus,
    boosts: move.boosts,
    self_boosts: (move.self ?? move.selfBoost)?.boosts,
    secondaries: move.secondaries?.map((effect) => ({
      chance: effect.chance,
      status: effect.status,
      volatile: effect.volatileStatus,
      boosts: effect.boosts,
      self_boosts: effect.self?.boosts,
    })),
    side_condition: move.sideCondition,
    weather: move.weather && toID(move.weather),
    terrain: move.terrain,
    switches_user: Boolean(move.selfSwitch) || undefined,
    switches_target: move.forceSwitch,
    faints_user: Boolean(move.selfdestruct) || undefined,
  };
}

const multiplier = (attack, defence) =>
  (dex.getImmunity(attack, defence) ? 2 ** dex.getEffectiveness(attack, defence) : 0);

async function buildData() {
  const pool = await buildPool();
  const types = dex.types.names().filter((name) => name !== 'Stellar').map(toID).sort();
  const typeName = (id) => dex.types.get(id).name;
  const named = (kind, ids) => table(ids, (id) => dex[kind].get(id).name);
  return {
    species: table(Object.keys(pool.species), (id) => speciesEntry(dex.species.get(id), pool.species[id])),
    moves: table(pool.moves, (id) => moveEntry(dex.moves.get(id))),
    abilities: named('abilities', pool.abilities),
    items: named('items', pool.items),
    natures: table(dex.natures.all().map(({ id }) => id), (id) => {
      const { name, plus, minus } = dex.natures.get(id);
      return { name, plus, minus };
    }),
    type_chart: table(types, (a) => table(types, (d) => multiplier(typeName(a), typeName(d)))),
    banned_moves: Object.fromEntries(
      Object.entries(pool.banned.moves).flatMap(([why, ids]) => ids.map((id) => [id, why]))),
    banned_abilities: named('abilities', pool.banned.abilities),
  };
}

/** One entry a line, so that a change of data reads as a diff. */
function layOut(data) {
  const lines = (entries, indent, show) =>
    `{\n${Object.entries(entries).map(([key, value]) => `${indent}"${key}": ${show(value)}`).join(',\n')}\n}`;
  return `${lines(data, '', (section) => lines(section, '  ', JSON.stringify))}\n`;
}

buildData().then((data) => {
  const provenance = {
    source: `@pkmn/sim ${dependencies['@pkmn/sim']}, a build of Pokemon Showdown (MIT licence)`,
    generator: 'tools/showdown/dex.js',
    sha256: createHash('sha256').update(JSON.stringify(data)).digest('hex'),
  };
  writeFileSync(process.argv[2] ?? TARGET, layOut({ provenance, ...data }));
});
