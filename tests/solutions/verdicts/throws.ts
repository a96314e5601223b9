type Grid = string[];
function solution(grid: Grid) {
    return grid[99].length;
}
