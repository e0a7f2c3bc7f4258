// Random teams from the pool: spread evenly over it, or crowded with the effects of a few themes.
'use strict';
const { dex } = require('./pool');
const THEMES = require('./themes.json');

const NEEDS = { spitup: 'stockpile', swallow: 'stockpile', auroraveil: 'snowscape', steelroller: 'grassyterrain' };
const STATS = ['hp', 'atk', 'def', 'spa', 'spd', 'spe'];
const spread = (value) => Object.fromEntries(STATS.map((stat) => [stat, value(stat)]));

function randomEvs(rng) {
  const order = [...STATS];
  rng.shuffle(order);
  const evs = {};
  let left = 510;
  for (const stat of order) left -= evs[stat] = Math.min(left, rng.sample([0, 252, rng.random(253)]));
  return spread((stat) => evs[stat]);
}

/** Half the picks start from a move, so that rare moves come up as often as rare species. */
function randomPick(rng, pool, edition, taken) {
  const free = Object.keys(pool.species).filter((id) => !taken.some((pick) => pick.species === id));
  const wanted = rng.sample(pool.moves);
  const learners = rng.randomChance(1, 2) ? free.filter((id) => pool.species[id].moves.includes(wanted)) : [];
  const species = rng.sample(learners.length ? learners : free);
  const entry = pool.species[species];
  const moves = new Set(learners.length ? [wanted] : []);
  if (learners.length && entry.moves.includes(NEEDS[wanted])) moves.add(NEEDS[wanted]);
  const size = Math.min(entry.moves.length, rng.randomChance(1, 10) ? rng.random(1, 4) : 4);
  while (moves.size < size) moves.add(rng.sample(entry.moves));
  const items = pool.items.filter((id) => !taken.some((pick) => pick.item === id));
  return {
    species,
    ability: rng.sample(entry.abilities),
    gender: dex.species.get(species).gender || rng.sample(['M', 'F']),
    moves: [...moves],
    ...(edition !== 'v1' && rng.randomChance(9, 10) && { item: rng.sample(items) }),
    ...(edition === 'v3' && {
      nature: rng.sample(dex.natures.all()).id,
      evs: randomEvs(rng),
      ivs: spread(() => rng.sample([31, 31, 0, rng.random(32)])),
    }),
  };
}

function randomTeam(rng, pool, edition) {
  const team = [];
  while (team.length < 6) team.push(randomPick(rng, pool, edition, team));
  return team;
}

/** One or two themes, for both teams of a game, as one list of ids. */
function randomTheme(rng) {
  const themes = Object.values(THEMES);
  return [rng.sample(themes), rng.sample(['', rng.sample(themes)])].join(' ').split(' ');
}

/** A random pick, redone with as much of the theme as its species allows. */
function themedPick(rng, pool, edition, taken, theme) {
  const inTheme = (ids) => ids.filter((id) => theme.includes(id));
  const wanted = rng.sample(theme);
  const offers = (id) => [...pool.species[id].moves, ...pool.species[id].abilities].includes(wanted);
  const fitting = Object.keys(pool.species).filter((id) => offers(id) && !taken.some((p) => p.species === id));
  const narrowed = { ...pool, species: Object.fromEntries(fitting.map((id) => [id, pool.species[id]])) };
  const pick = randomPick(rng, fitting.length ? narrowed : pool, edition, taken);
  const entry = pool.species[pick.species];
  const moves = inTheme(entry.moves);
  rng.shuffle(moves);
  const chosen = [...entry.moves.filter((id) => id === wanted), ...moves.slice(0, 3), ...pick.moves];
  pick.moves = [...new Set(chosen)].slice(0, 4);
  const abilities = inTheme(entry.abilities);
  if (abilities.length) pick.ability = rng.sample(abilities);
  const items = inTheme(pool.items).filter((id) => !taken.some((other) => other.item === id));
  if (pick.item && items.length) pick.item = rng.sample(items);
  return pick;
}

function themedTeam(rng, pool, edition, theme) {
  const team = [];
  while (team.length < 6) team.push(themedPick(rng, pool, edition, team, theme));
  return team;
}

module.exports = { randomTeam, randomTheme, themedTeam };
