// Wrong: no visited set.
let removed = 0;

const solution = (storage, requests) => {
    const grid = storage.map(row => [...row]);
    const rows = grid.length, cols = grid[0].length;
    const escapes = (y, x, seen) => {
        if (y === 0 || x === 0 || y === rows - 1 || x === cols - 1) return true;
        
        for (const [v, u] of [[y - 1, x], [y + 1, x], [y, x - 1], [y, x + 1]]) {
            if (grid[v][u] !== '.' || seen.has(v * cols + u)) continue;
            if (escapes(v, u, seen)) return true;
        }
        return false;
    };
    while (requests.length) {
        const request = requests.shift(), taken = [];
        grid.forEach((row, y) => row.forEach((cell, x) => {
            if (cell === request[0] && (request[1] || escapes(y, x, new Set()))) taken.push([y, x]);
        }));
        for (const [y, x] of taken) grid[y][x] = '.';
        removed += taken.length;
    }
    return rows * cols - removed;
};
