function solution(grid: string[]): number[] {
    const rows = grid.length, cols = grid[0].length, lengths: number[] = [];
    const seen = new Uint8Array(4 * rows * cols);
    for (let start = 0; start < seen.length; start++) {
        let length = 0;
        for (let at = start; !seen[at]; length++) {
            seen[at] = 1;
            const y = Math.floor(at / 4 / cols), x = (at >> 2) % cols;
            const heading = (at + 'SR L'.indexOf(grid[y][x])) % 4;
            at = 4 * ((y + [rows - 1, 0, 1, 0][heading]) % rows * cols + (x + [0, 1, 0, cols - 1][heading]) % cols) + heading;
        }
        if (length) lengths.push(length);
    }
    return lengths.sort((a, b) => a - b);
}
