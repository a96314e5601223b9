func solution(n int) int { return n }
