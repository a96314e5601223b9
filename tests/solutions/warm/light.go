package main

import (
	"sort"
	"strings"
)

func solution(grid []string) []int {
	rows, cols := len(grid), len(grid[0])
	seen := make([]bool, 4*rows*cols)
	var lengths []int
	for start := range seen {
		length := 0
		for at := start; !seen[at]; length++ {
			seen[at] = true
			y, x := at/4/cols, at/4%cols
			heading := (at + strings.IndexByte("SR L", grid[y][x])) % 4
			at = 4*((y+rows+(heading-1)%2)%rows*cols+(x+cols+(2-heading)%2)%cols) + heading
		}
		if length > 0 {
			lengths = append(lengths, length)
		}
	}
	sort.Ints(lengths)
	return lengths
}
