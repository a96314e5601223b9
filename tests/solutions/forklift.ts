let removed: number = 0;

const solution = (storage: string[], requests: string[]): number => {
    const cols = storage[0].length + 2, edge = '.'.repeat(cols);
    const cells = [...edge + storage.map(row => `.${row}.`).join('') + edge];
    for (const request of requests) {
        const reached = new Set<number>([0]);
        for (const at of reached)
            if (cells[at] === '.') for (const step of [-cols, -1, 1, cols]) reached.add(at + step);
        cells.forEach((cell, at) => {
            if (cell === request[0] && (reached.has(at) || request.length === 2))
                cells[at] = '.', removed++;
        });
    }
    return storage.length * (cols - 2) - removed;
};
