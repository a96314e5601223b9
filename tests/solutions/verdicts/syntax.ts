function solution(grid: string[]) {
    return );
}
