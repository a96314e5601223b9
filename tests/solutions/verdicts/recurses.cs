class Solution {
    int[] solution(string[] grid) {
        return new[] {solution(grid)[0]};
    }
}
