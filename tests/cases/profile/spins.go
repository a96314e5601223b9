var sink int

func spin() {
	for i := 0; i < 300000; i++ { sink = sink*3 + 1 } // the hottest line
}

func solution(storage []string, requests []string) int {
	spin()
	cols := len(storage[0]) + 2
	cells, left := make([]byte, (len(storage)+2)*cols), len(storage)*(cols-2)
	for y, row := range storage {
		copy(cells[(y+1)*cols+1:], row)
	}
	for _, request := range requests {
		reached := make([]bool, len(cells))
		for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
			if at := queue[0]; at >= 0 && at < len(cells) && !reached[at] {
				reached[at] = true
				if cells[at] == 0 {
					queue = append(queue, at-cols, at-1, at+1, at+cols)
				}
			}
		}
		for at, cell := range cells {
			if cell == request[0] && (reached[at] || len(request) == 2) {
				cells[at] = 0
				left--
			}
		}
	}
	return left
}
