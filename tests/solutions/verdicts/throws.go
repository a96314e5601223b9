func solution(grid []string) []int {
	return []int{len(grid[99])}
}
