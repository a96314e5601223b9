// Wrong: lengths sorted as text.
function solution(grid) {
    const rows = grid.length, cols = grid[0].length, lengths = [];
    const seen = new Uint8Array(4 * rows * cols);
    const next = state => {
        const y = Math.floor(state / 4 / cols), x = (state >> 2) % cols;
        const heading = (state + {S: 0, R: 1, L: 3}[grid[y][x]]) % 4;
        const v = (y + [rows - 1, 0, 1, 0][heading]) % rows;
        return 4 * (v * cols + (x + [0, 1, 0, cols - 1][heading]) % cols) + heading;
    };
    for (let start = 0; start < seen.length; start++) {
        let length = 0;
        for (let state = start; !seen[state]; state = next(state)) seen[state] = 1, length++;
        if (length) lengths.push(length);
    }
    return lengths.sort();
}
