class Solution {
    int[] solution(string[] grid) {
        return new int[grid[99].Length];
    }
}
