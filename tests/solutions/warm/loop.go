// Reads a grid from each line, and prints the mean nanoseconds of a call in each of many passes.
package main

import (
	"bufio"
	"fmt"
	"os"
	"strings"
	"time"
)

var last []int

func main() {
	var grids [][]string
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		grids = append(grids, strings.Fields(lines.Text()))
	}
	for first := time.Now(); time.Since(first) < time.Second; {
		start := time.Now()
		for _, grid := range grids {
			last = solution(grid)
		}
		fmt.Println(int(time.Since(start)) / len(grids))
	}
}
