// Counts the abilities and items that Showdown's Gen 9 Random Battle generator deals.
// Usage: node random_builds.js SHOWDOWN_FOLDER > pokelog/arenas/showdown/data/random_builds.csv
const path = require("path");
const { Teams, Dex, toID } = require(path.resolve(process.argv[2]));

const DRAWS = 200;
const RAREST = 3; // percent

const generator = Teams.getGenerator("gen9randombattle", [1, 2, 3, 4]);
console.log("species,ability,item,percent");
for (const species of Object.keys(generator.randomSets).sort()) {
  const counts = new Map();
  for (let draw = 0; draw < DRAWS; draw++) {
    const set = generator.randomSet(Dex.species.get(species), {}, draw % 6 === 0);
    const build = `${toID(set.ability)},${toID(set.item)}`;
    counts.set(build, (counts.get(build) ?? 0) + 1);
  }
  for (const [build, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    const percent = Math.round((100 * count) / DRAWS);
    if (percent >= RAREST) console.log(`${species},${build},${percent}`);
  }
}
