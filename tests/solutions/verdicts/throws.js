function solution(grid) {
    return grid.x.y;
}
