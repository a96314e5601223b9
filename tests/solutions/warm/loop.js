// Follows a solution's text. Reads a grid from each line, and prints the mean nanoseconds of a call
// in each of many passes.
const grids = require('fs').readFileSync(0, 'utf8').trim().split('\n').map(line => line.split(' '));
for (const first = Date.now(); Date.now() - first < 1500;) {
    const start = process.hrtime.bigint();
    for (const grid of grids) global.last = solution(grid);
    console.log(Math.round(Number(process.hrtime.bigint() - start) / grids.length));
}
