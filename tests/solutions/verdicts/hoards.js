function solution(grid) {
    for (;;) grid.push(new Array(99999).fill(0.5));
}
