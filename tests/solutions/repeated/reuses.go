// Returns the same list whenever it can, spoils its arguments, and prints.
package main

import (
	"sort"
	"strings"
)

var lengths []int

func solution(grid []string) []int {
	rows, cols := len(grid), len(grid[0])
	seen := make([]bool, 4*rows*cols)
	lengths = lengths[:0]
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
	grid[0] = "X"
	println(grid[0])
	return lengths
}
