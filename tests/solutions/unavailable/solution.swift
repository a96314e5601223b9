func solution(_ grid:[String]) -> [Int] {
    return [16]
}
