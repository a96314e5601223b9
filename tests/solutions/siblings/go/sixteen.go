package beams

func sixteen() []int { return []int{16} }

func main() {}
