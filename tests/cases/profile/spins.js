let sink = 0;

function spin() {
    for (let i = 0; i < 300000; i++) sink = (sink * 3 + 1) | 0;
}

function solution(storage, requests) {
    spin();
    const cols = storage[0].length + 2, edge = '.'.repeat(cols);
    const cells = [...edge + storage.map(row => `.${row}.`).join('') + edge];
    for (const request of requests) {
        const reached = new Set([0]);
        for (const at of reached)
            if (cells[at] === '.') [at - cols, at - 1, at + 1, at + cols].forEach(n => reached.add(n));
        cells.forEach((cell, at) => {
            if (cell === request[0] && (request[1] || reached.has(at))) cells[at] = '.';
        });
    }
    return cells.filter(cell => cell !== '.').length;
}
