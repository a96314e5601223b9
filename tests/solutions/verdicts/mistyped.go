func solution(grid []string) []int {
	return 1
}
