function solution(grid) {
)
