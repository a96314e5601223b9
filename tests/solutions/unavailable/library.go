import (
	"example.invalid/absent"
)

func solution(grid []string) []int { return absent.Thing }
