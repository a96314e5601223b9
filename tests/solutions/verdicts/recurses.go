func solution(grid []string) []int {
	return append(solution(grid), 1)
}
